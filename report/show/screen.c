#include "report/show/screen.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "report/cli/command.h"
#include "report/rcache/summary.h"
#include "report/selection/world.h"
#include "report/show/caveats.h"
#include "report/show/facts.h"
#include "report/sites/sites.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { FACT_WIDTH = SCREEN_WIDTH - 15, TOP_ROWS = 3, MOST_FINDINGS = 5, MOST_IN_SUMMARY = 3 };

/* A table has an empty line, two of headings, and one for the rows that it leaves out. */
enum { SCREEN_LINES = 24, TABLE_LINES = 4, VERDICT_LINES = 2 };

struct screen {
    struct call *call;
    size_t lines; /* printed so far, about */
};

static void print_fact(struct screen *screen, const char *label, const char *text)
{
    text = text ? text : "not measured";
    text_wrap(stdout, arena_printf(&screen->call->arena, "  %-13s", label), text);
    screen->lines += howmany(strlen(text), FACT_WIDTH);
}

/* For a job with MPI data the line on coverage is always there. */
static int print_caveats(struct screen *screen, bool has_mpi)
{
    struct caveats caveats = { 0 };
    const int status = caveats_collect(screen->call, &caveats);

    if (has_mpi && !caveats.about_coverage)
        print_fact(screen, "Coverage", caveats_coverage(screen->call));
    EACH (caveat, caveats)
        print_fact(screen, caveat->label, caveat->text);
    return status;
}

static int print_top_lines(struct screen *screen)
{
    struct call *call = screen->call;
    const char *lines;
    const int status = sites_costliest(call, "all", FACT_WIDTH, &lines);

    if (lines) {
        char *inert = text_inert(&call->arena, lines);
        text_cut(inert, FACT_WIDTH);
        print_fact(screen, "Top lines", inert);
    }
    return status;
}

static int print_totals(struct screen *screen)
{
    struct call *call = screen->call;
    const char *app = facts_common(call, "App"), *library = facts_common(call, "Library");
    const char *allocation = facts_allocation(call), *transport = facts_transport(call);
    const char *sizes;
    int status = facts_message_sizes(call, &sizes);

    if (allocation)
        print_fact(screen, "Allocation", allocation);
    print_fact(screen, "Program",
               arena_printf(&call->arena, "%s%s%s%s%s", app ? app : "", app ? ", " : "",
                            facts_size(call), library ? ", " : "", library ? library : ""));
    if (!status)
        status = print_caveats(screen, true);
    print_fact(screen, "Time in MPI", facts_time(call));
    if (!status)
        status = print_top_lines(screen);
    print_fact(screen, "Messages", facts_messages(call));
    if (sizes)
        print_fact(screen, "Their sizes", sizes);
    print_fact(screen, "Collectives", facts_collectives(call));
    if (call->overview.rma_bytes > 0)
        print_fact(screen, "One-sided", format_size(call->overview.rma_bytes).text);
    if (transport)
        print_fact(screen, "Transport", transport);
    return status;
}

/* That a job without MPI has no UCX either is not worth a line. */
static int print_rcache(struct screen *screen, bool has_mpi)
{
    struct call *call = screen->call;
    struct rcache_summary rcache;
    int status = rcache_summarize(call, &rcache);

    if (rcache.state && (has_mpi || rcache.steps > 0))
        print_fact(screen, "UCX rcache", rcache.figures);
    return status;
}

static int print_top_comms(struct screen *screen)
{
    struct call *call = screen->call;
    const struct view *view = view_with_defaults(call, command_comms.views[0], "Size,Count",
                                                 "Members,OffNodeBytes,CollCalls,Straggler");
    struct table *table;

    if (world_is_imported(call))
        view = view_with_defaults(call, view, "O2ABytes,A2OBytes,A2ABytes",
                                  "Count,CollBytes,Time,WaitTime");
    putchar('\n');
    call_set_flag(call, "fold", true);
    int status = table_open_top(call, view, TOP_ROWS, &table);
    if (!status)
        status = table_fill(call, table);
    if (!status)
        screen->lines += TABLE_LINES + table_row_count(table) - (table_row_count(table) < TOP_ROWS);
    call_set_flag(call, "fold", false);
    return status;
}

/* A job without findings fits one screen, if need be with fewer operations. */
static size_t room_for_operations(const struct screen *screen, const struct findings *findings)
{
    const size_t taken = screen->lines + TABLE_LINES + VERDICT_LINES;

    if (findings->count || taken + TOP_ROWS <= SCREEN_LINES)
        return TOP_ROWS;
    return taken < SCREEN_LINES ? SCREEN_LINES - taken : 1;
}

static int print_top_operations(struct call *call, size_t rows)
{
    const struct view *view =
        view_with_defaults(call, command_ops.views[0], "AvgTime", "JobID,Comm,Members");
    const struct rows *ops;
    struct table *table;
    int status = overview_operations(call, &ops);

    if (status || (status = table_open_top(call, view, rows, &table)))
        return status;
    putchar('\n');
    EACH (op, *ops)
        table_add(table, op);
    return table_close(table);
}

static const char *headline(struct call *call, const struct finding *finding)
{
    const char *cost = finding_cost_text(call, finding);

    return cost ? arena_printf(&call->arena, "%s (%s)", finding->title, cost) : finding->title;
}

static void print_findings(struct call *call, const struct findings *findings)
{
    putchar('\n');
    if (findings->count)
        puts("Findings");
    else
        text_wrap(stdout, "No findings. ", findings->verdict);
    for (size_t i = 0; i < findings->count && i < MOST_FINDINGS; i++) {
        const struct finding *finding = &findings->items[i];
        const char *cost = finding_cost_text(call, finding);
        text_wrap(stdout, arena_printf(&call->arena, "  %zu. ", i + 1),
                  text_inert(&call->arena, finding->title));
        text_wrap(stdout, "     ", finding->evidence);
        if (cost)
            text_wrap(stdout, "     Cost: ", cost);
        text_wrap(stdout, "     Try:  ", finding->advice);
    }
    if (findings->count > MOST_FINDINGS)
        printf("  (%zu more; -o Title,Cost lists all)\n", findings->count - MOST_FINDINGS);
}

int screen_print(struct call *call, const struct findings *findings)
{
    struct screen screen = { call, 1 };
    bool has_mpi = !isnan(call->overview.ranks);
    int status = 0;

    text_wrap(stdout, "", facts_heading(call));
    if (has_mpi)
        status = print_totals(&screen);
    else
        status = print_caveats(&screen, false);
    if (!status)
        status = print_rcache(&screen, has_mpi);
    if (!status && has_mpi && overview_has_calls(&call->overview) &&
        !(status = print_top_comms(&screen)))
        status = print_top_operations(call, room_for_operations(&screen, findings));
    if (!status && (has_mpi || findings->count))
        print_findings(call, findings);
    return status;
}

static void print_line(struct call *call, const char *label, const char *text)
{
    if (text && strcmp(text, "none") != 0)
        printf("mpiacct: %s%s\n", label, text_inert(&call->arena, text));
}

void screen_print_summary(struct call *call, const struct findings *findings)
{
    const struct overview *overview = &call->overview;
    const char *lead = arena_printf(&call->arena, "%s: ", overview->label);

    if (isnan(overview->ranks)) {
        print_line(call, lead, arena_printf(&call->arena, "no MPI data: %s", overview->reason));
    } else {
        const char *time = facts_time(call);
        print_line(call, lead,
                   arena_printf(&call->arena, "%s%s%s", facts_size(call), time ? ", in MPI " : "",
                                time ? time : ""));
        print_line(call, "coverage: ", overview->partial ? caveats_coverage(call) : NULL);
        print_line(call, "messages: ", facts_messages(call));
        print_line(call, "collectives: ", facts_collectives(call));
    }
    for (size_t i = 0; i < findings->count && i < MOST_IN_SUMMARY; i++)
        print_line(call, "", headline(call, &findings->items[i]));
    if (findings->count)
        print_line(call, "for evidence and advice: mpiacct show -j ", overview->id);
}

#include "report/show/screen.h"

#include <math.h>
#include <string.h>

#include "report/cli/command.h"
#include "report/rcache/summary.h"
#include "report/selection/world.h"
#include "report/show/facts.h"
#include "report/sites/sites.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { FACT_WIDTH = SCREEN_WIDTH - 15, TOP_ROWS = 3, MOST_FINDINGS = 5, MOST_IN_SUMMARY = 3 };

static void print_fact(struct call *call, const char *label, const char *text)
{
    text_wrap(stdout, arena_printf(&call->arena, "  %-13s", label), text ? text : "not measured");
}

static const char *coverage(struct call *call)
{
    const struct overview *overview = &call->overview;
    const char *caveat = facts_common(call, "Reason");
    char *text =
        arena_printf(&call->arena, "%.0f/%.0f ranks", overview->ranks, overview->expected_ranks);

    if (overview->ranks_elsewhere > 0)
        text = arena_printf(&call->arena, "%s (%.0f more in other steps)", text,
                            overview->ranks_elsewhere);
    if (overview->live)
        return arena_printf(&call->arena, "%s, so far", text);
    if (overview->partial)
        return arena_printf(&call->arena, "%s, partial: %s", text,
                            text_inert(&call->arena, overview->reason));
    if (caveat && overview->jobs.count == 1)
        return arena_printf(&call->arena, "%s, complete; %s", text, caveat);
    return arena_printf(&call->arena, "%s, complete", text);
}

static int print_top_lines(struct call *call)
{
    const char *lines;
    const int status = sites_costliest(call, "all", FACT_WIDTH, &lines);

    if (lines) {
        char *inert = text_inert(&call->arena, lines);
        text_cut(inert, FACT_WIDTH);
        print_fact(call, "Top lines", inert);
    }
    return status;
}

static int print_totals(struct call *call)
{
    const char *app = facts_common(call, "App"), *library = facts_common(call, "Library");
    const char *sizes;
    int status = facts_message_sizes(call, &sizes);

    print_fact(call, "Program",
               arena_printf(&call->arena, "%s%s%s%s%s", app ? app : "", app ? ", " : "",
                            facts_size(call), library ? ", " : "", library ? library : ""));
    print_fact(call, "Coverage", coverage(call));
    print_fact(call, "Time in MPI", facts_time(call));
    if (!status)
        status = print_top_lines(call);
    print_fact(call, "Messages", facts_messages(call));
    if (sizes)
        print_fact(call, "Their sizes", sizes);
    print_fact(call, "Collectives", facts_collectives(call));
    if (call->overview.rma_bytes > 0)
        print_fact(call, "One-sided", format_size(call->overview.rma_bytes).text);
    return status;
}

/* That a job without MPI has no UCX either is not worth a line. */
static int print_rcache(struct call *call, bool has_mpi)
{
    struct rcache_summary rcache;
    int status = rcache_summarize(call, &rcache);

    if (rcache.state && (has_mpi || rcache.steps > 0))
        print_fact(call, "UCX rcache", rcache.figures);
    return status;
}

static int print_top_comms(struct call *call)
{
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
    call_set_flag(call, "fold", false);
    return status;
}

static int print_top_operations(struct call *call)
{
    const struct view *view =
        view_with_defaults(call, command_ops.views[0], "AvgTime", "JobID,Comm,Members");
    const struct rows *ops;
    struct table *table;
    int status = overview_operations(call, &ops);

    if (status || (status = table_open_top(call, view, TOP_ROWS, &table)))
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
    printf("\n%s\n", findings->count ? "Findings" : "No findings.");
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
    bool has_mpi = !isnan(call->overview.ranks);
    int status = 0;

    text_wrap(stdout, "", facts_heading(call));
    if (has_mpi)
        status = print_totals(call);
    else
        print_fact(call, "No MPI data", text_inert(&call->arena, call->overview.reason));
    if (!status)
        status = print_rcache(call, has_mpi);
    if (!status && has_mpi && overview_has_calls(&call->overview) &&
        !(status = print_top_comms(call)))
        status = print_top_operations(call);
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
        print_line(call, "coverage: ", overview->partial ? coverage(call) : NULL);
        print_line(call, "messages: ", facts_messages(call));
        print_line(call, "collectives: ", facts_collectives(call));
    }
    for (size_t i = 0; i < findings->count && i < MOST_IN_SUMMARY; i++)
        print_line(call, "", headline(call, &findings->items[i]));
    if (findings->count)
        print_line(call, "for evidence and advice: mpiacct show -j ", overview->id);
}

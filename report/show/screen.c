#include "report/show/screen.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "report/cli/command.h"
#include "report/selection/world.h"
#include "report/show/caveats.h"
#include "report/show/facts.h"
#include "report/text/text.h"

enum { TOP_ROWS = 3, MOST_FINDINGS = 5, MOST_IN_SUMMARY = 3, FEW_WORLDS = 16 };

/* A table has an empty line, two of headings, and one for the rows that it leaves out. */
enum { SCREEN_LINES = 24, TABLE_LINES = 4, VERDICT_LINES = 2 };

/* Among many worlds, the top rows of single ones would say little. */
static const struct view *view_of_comms(struct call *call)
{
    const struct view *view = view_with_defaults(call, command_comms.views[0], "Size,Count",
                                                 "Members,OffNodeBytes,CollCalls,Straggler");

    if (world_is_imported(call))
        return view_with_defaults(call, view, "O2ABytes,A2OBytes,A2ABytes",
                                  "Count,CollBytes,Time,WaitTime");
    if (call->overview.worlds <= FEW_WORLDS)
        return view;
    struct view *summed = arena_alloc(&call->arena, 1, sizeof *summed);
    *summed = *view_with_defaults(call, view, "", "JobID,WaitTime");
    summed->query = "comm_totals";
    return summed;
}

int screen_collect(struct call *call, struct screen *screen)
{
    int status = lines_collect(call, &screen->lines);

    if (status || isnan(call->overview.ranks) || !overview_has_calls(&call->overview))
        return status;
    call_set_flag(call, "fold", true);
    if (!(status = table_open_top(call, view_of_comms(call), TOP_ROWS, &screen->comms_table)))
        status = table_fetch(call, screen->comms_table, &screen->comms);
    call_set_flag(call, "fold", false);
    return status ? status : overview_operations(call, &screen->operations);
}

/* Returns about how many lines of the screen they take. */
static size_t print_lines(struct arena *arena, const struct lines *lines)
{
    size_t taken = 0;

    EACH (line, *lines) {
        text_wrap(stdout, arena_printf(arena, "  %-*s", LINE_LABEL_WIDTH - 2, line->label),
                  line->text);
        taken += howmany(strlen(line->text), LINE_TEXT_WIDTH);
    }
    return taken;
}

static int print_table(struct table *table, const struct rows *rows)
{
    putchar('\n');
    EACH (row, *rows)
        table_add(table, row);
    return table_close(table);
}

/* A job without findings fits one screen, if need be with fewer operations. */
static size_t room_for_operations(size_t printed, const struct findings *findings)
{
    const size_t taken = printed + TABLE_LINES + VERDICT_LINES;

    if (findings->count || taken + TOP_ROWS <= SCREEN_LINES)
        return TOP_ROWS;
    return taken < SCREEN_LINES ? SCREEN_LINES - taken : 1;
}

static int print_tables(struct call *call, const struct screen *screen, size_t printed,
                        const struct findings *findings)
{
    const struct view *view =
        view_with_defaults(call, command_ops.views[0], "AvgTime", "JobID,Comm,Members");
    struct table *table;
    int status = print_table(screen->comms_table, &screen->comms);
    const size_t comms = table_row_count(screen->comms_table);

    printed += TABLE_LINES + comms - (comms < TOP_ROWS);
    if (status ||
        (status = table_open_top(call, view, room_for_operations(printed, findings), &table)))
        return status;
    return print_table(table, screen->operations);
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

int screen_print(struct call *call, const struct screen *screen, const struct findings *findings)
{
    text_wrap(stdout, "", facts_heading(call));
    const size_t printed = 1 + print_lines(&call->arena, &screen->lines);
    const int status = screen->comms_table ? print_tables(call, screen, printed, findings) : 0;

    if (!status && (!isnan(call->overview.ranks) || findings->count))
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

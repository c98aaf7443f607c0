/* For a job that was killed, timed out or is still running: which ranks were in which call. */
#include <math.h>

#include "report/diagnosis/finding.h"
#include "report/hangs/calls.h"
#include "report/text/text.h"

enum { MOST_GROUPS = 6, RANK_LIST_WIDTH = 36 };

static const char *describe_group(struct arena *arena, const struct row *group)
{
    const char *call = row_text(group, "call"), *node = row_text(group, "node");
    double ranks = row_number(group, "ranks");
    char *list = arena_printf(arena, "%s", row_text(group, "rank_list"));
    const char *where = row_number(group, "nodes") == 1 && *node
                            ? arena_printf(arena, " on %s", text_inert(arena, node))
                            : "";

    text_cut(list, RANK_LIST_WIDTH);
    return arena_printf(arena, "%.0f rank%s %s%s: %s%s", ranks, ranks == 1 ? "" : "s",
                        call ? "in " : "outside MPI", call ? call : "", list, where);
}

static const char *describe_groups(struct arena *arena, const struct row *groups, size_t count)
{
    double missing = row_number(groups, "size") - row_number(groups, "recorded");
    const char *text = describe_group(arena, groups);

    /* The largest group stays, as what the odd ones differ from. */
    for (size_t i = 1; i < count; i++) {
        if (i == MOST_GROUPS - 1 && count > MOST_GROUPS) {
            text = arena_printf(arena, "%s\n(%zu more groups)", text, count - MOST_GROUPS);
            i = count - 1;
        }
        text = arena_printf(arena, "%s\n%s", text, describe_group(arena, &groups[i]));
    }
    if (missing > 0)
        text = arena_printf(arena, "%s\n%.0f more left no record", text, missing);
    return text;
}

static void add_world(struct call *call, struct findings *findings, const struct row *groups,
                      size_t count)
{
    const char *advice = "ranks that differ from the rest often crashed, hung, or took another "
                         "path; look at their output first.";
    const char *title = arena_printf(&call->arena, "%.0f of %.0f ranks ended without finalizing",
                                     row_number(groups, "stopped"), row_number(groups, "size"));

    if (count == 1 && row_number(groups, "stopped") == row_number(groups, "size"))
        advice = row_text(groups, "call")
                     ? "with all ranks in one call, look for a deadlock there, or for a time limit "
                       "that is too short."
                     : "no rank was held up in MPI; look at the time limit, at the program's "
                       "output, and whether it calls MPI_Finalize.";
    if (call->overview.live) {
        title = "Where the ranks are now";
        advice = "look again in a moment: if nothing has moved, attach a debugger to a rank of the "
                 "first group (ranks -o Rank,Node,PID).";
    }
    findings_add(call, findings,
                 (struct finding){
                     .kind = "stopped",
                     .title = finding_title(call, groups, title),
                     .evidence = describe_groups(&call->arena, groups, count),
                     .advice = advice,
                     .cost = NAN,
                     .first = true,
                     .world = row_value(groups, "world")->integer,
                 });
}

int find_stopped(struct call *call, struct findings *findings)
{
    struct rows groups = { 0 };
    int status = hangs_are_ruled_out(call) ? 0 : call_fetch(call, "findings/stops", &groups);

    for (size_t first = 0, end = 0; !status && first < groups.count; first = end) {
        double world = row_number(&groups.items[first], "world");
        while (end < groups.count && row_number(&groups.items[end], "world") == world)
            end++;
        add_world(call, findings, &groups.items[first], end - first);
    }
    return status;
}

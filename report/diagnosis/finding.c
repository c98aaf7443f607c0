#include "report/diagnosis/finding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/sites/sites.h"
#include "report/text/units.h"

/* What is left of a line of "show". */
enum { LINES_WIDTH = 66 };

static int (*const finders[])(struct call *, struct findings *) = {
#define ENTRY(name) find_##name,
#include "report/findings.def"
#undef ENTRY
    NULL
};

void findings_add(struct call *call, struct findings *findings, struct finding finding)
{
    *LIST_ADD(&call->arena, findings) = finding;
}

const char *finding_title(struct call *call, const struct row *world, const char *title)
{
    if (call->overview.worlds < 2)
        return title;
    return arena_printf(&call->arena, "%s in %s", title, row_text(world, "label"));
}

static int by_cost(const void *left_item, const void *right_item)
{
    const struct finding *left = left_item, *right = right_item;
    double left_cost = isnan(left->cost) ? -1 : left->cost;
    double right_cost = isnan(right->cost) ? -1 : right->cost;

    if (left->first != right->first)
        return right->first - left->first;
    if (left->last != right->last)
        return left->last - right->last;
    if (left_cost != right_cost)
        return left_cost > right_cost ? -1 : 1;
    return strverscmp(left->title, right->title);
}

/* Sites are summed over worlds, so among several they could be another program's. */
static int add_lines(struct call *call, struct finding *finding)
{
    const char *lines = NULL;
    const int status = finding->calls && call->overview.worlds == 1
                           ? sites_costliest(call, finding->calls, LINES_WIDTH, &lines)
                           : 0;

    finding->where = lines;
    if (lines)
        finding->evidence = arena_printf(&call->arena, "%s\nSeen at %s.", finding->evidence, lines);
    return status;
}

/* What the finders ask of every job, and then the screen that shows their findings. */
static void expect_queries(struct call *call)
{
    enum { FEW_WORLDS = 16, FEW_RANKS = 4096 };
    static const char *const names[] = {
        "causes/worlds", "causes/nodes", "findings/links", "nettest/runs", "rcache_trouble",
        "message_sizes", "sites/stacks", "rcache_summary", "op_totals",    NULL,
    };

    if (call->overview.worlds <= FEW_WORLDS && call->overview.ranks <= FEW_RANKS)
        source_expect(call, names);
}

int findings_collect(struct call *call, struct findings *findings)
{
    expect_queries(call);
    for (size_t i = 0; finders[i]; i++) {
        int status = finders[i](call, findings);
        if (status)
            return status;
    }
    EACH (finding, *findings) {
        int status = add_lines(call, finding);
        if (status)
            return status;
    }
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, by_cost);
    return 0;
}

const char *finding_cost_text(struct call *call, const struct finding *finding)
{
    double share = finding->cost / call->overview.wall_time;

    if (isnan(finding->cost))
        return NULL;
    char *text =
        arena_printf(&call->arena, "about %s of rank time", format_seconds(finding->cost).text);
    if (!isfinite(share))
        return text;
    return arena_printf(&call->arena, "%s, %.0f%% of the total", text, 100 * fmin(share, 1));
}

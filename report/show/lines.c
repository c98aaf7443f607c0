#include "report/show/lines.h"

#include <math.h>

#include "report/rcache/summary.h"
#include "report/show/caveats.h"
#include "report/show/facts.h"
#include "report/sites/sites.h"
#include "report/text/text.h"
#include "report/text/units.h"

static void add(struct call *call, struct lines *lines, const char *label, const char *text)
{
    *LIST_ADD(&call->arena, lines) =
        (struct line){ label, arena_printf(&call->arena, "%s", text ? text : "not measured") };
}

/* For a job with MPI data the line on coverage is always there. */
static int add_caveats(struct call *call, struct lines *lines, bool has_mpi)
{
    struct caveats caveats = { 0 };
    const int status = caveats_collect(call, &caveats);

    if (has_mpi && !caveats.about_coverage)
        add(call, lines, "Coverage", caveats_coverage(call));
    EACH (caveat, caveats)
        add(call, lines, caveat->label, caveat->text);
    return status;
}

static int add_top_lines(struct call *call, struct lines *lines)
{
    const char *sites;
    const int status = sites_costliest(call, "all", LINE_TEXT_WIDTH, &sites);

    if (sites) {
        char *inert = text_inert(&call->arena, sites);
        text_cut(inert, LINE_TEXT_WIDTH);
        add(call, lines, "Top lines", inert);
    }
    return status;
}

static int add_totals(struct call *call, struct lines *lines)
{
    const char *app = facts_common(call, "App"), *library = facts_common(call, "Library");
    const char *allocation = facts_allocation(call), *transport = facts_transport(call);
    const char *sizes;
    int status = facts_message_sizes(call, &sizes);

    if (allocation)
        add(call, lines, "Allocation", allocation);
    add(call, lines, "Program",
        arena_printf(&call->arena, "%s%s%s%s%s", app ? app : "", app ? ", " : "", facts_size(call),
                     library ? ", " : "", library ? library : ""));
    if (!status)
        status = add_caveats(call, lines, true);
    add(call, lines, "Time in MPI", facts_time(call));
    if (!status)
        status = add_top_lines(call, lines);
    add(call, lines, "Messages", facts_messages(call));
    if (sizes)
        add(call, lines, "Their sizes", sizes);
    add(call, lines, "Collectives", facts_collectives(call));
    if (call->overview.rma_bytes > 0)
        add(call, lines, "One-sided", format_size(call->overview.rma_bytes).text);
    if (transport)
        add(call, lines, "Transport", transport);
    return status;
}

/* That a job without MPI has no UCX either is not worth a line. */
static int add_rcache(struct call *call, struct lines *lines, bool has_mpi)
{
    struct rcache_summary rcache;
    int status = rcache_summarize(call, &rcache);

    if (rcache.state && (has_mpi || rcache.steps > 0))
        add(call, lines, "UCX rcache", rcache.figures);
    return status;
}

int lines_collect(struct call *call, struct lines *lines)
{
    const bool has_mpi = !isnan(call->overview.ranks);
    const int status = has_mpi ? add_totals(call, lines) : add_caveats(call, lines, false);

    return status ? status : add_rcache(call, lines, has_mpi);
}

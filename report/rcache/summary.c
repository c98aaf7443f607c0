#include "report/rcache/summary.h"

#include <math.h>
#include <string.h>

#include "report/text/units.h"

static const char *counted(struct arena *arena, double count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}

static const char *describe_figures(struct arena *arena, const struct row *row)
{
    double hits = row_number(row, "hits"), misses = row_number(row, "misses");
    double evictions = row_number(row, "evictions");
    const char *text = arena_printf(arena, "%s %s, %s", isnan(misses) ? "sampled peak" : "peak",
                                    counted(arena, row_number(row, "peak_regions"), "region"),
                                    format_size(row_number(row, "peak_bytes")).text);

    if (hits + misses > 0)
        text = arena_printf(arena, "%s; %s%s%% hits", text,
                            row_number(row, "hits_approximate") > 0 ? "about " : "",
                            format_percent(100 * hits / (hits + misses)).text);
    if (isnan(evictions))
        return text;
    return arena_printf(arena, "%s; %s", text, counted(arena, evictions, "eviction"));
}

static const char *explain(struct arena *arena, const char *state, const char *version)
{
    const char *ucx = version ? arena_printf(arena, "UCX %s", version) : "this UCX";

    if (strcmp(state, "no UCX") == 0)
        return "no process used UCX, or it is linked statically";
    if (strcmp(state, "no cache") == 0)
        return "UCX ran without a registration cache: UCX_RCACHE_ENABLE or its memory hooks "
               "(UCX_MEM_EVENTS, UCX_MEM_MMAP_HOOK_MODE) are off";
    if (strcmp(state, "empty") == 0 && version && strverscmp(version, "1.16") < 0)
        return arena_printf(
            arena, "nothing was registered; %s fills ucp_rcache with UCX_PROTO_ENABLE=y", ucx);
    if (strcmp(state, "empty") == 0)
        return "nothing was registered through UCX's caches";
    if (strcmp(state, "sampled") == 0)
        return arena_printf(
            arena, "%s is not a tested release, so regions and bytes were only sampled", ucx);
    if (strcmp(state, "unavailable") == 0)
        return "the caches could not be read: UCX is older than 1.11, or a dump was lost";
    return NULL;
}

int rcache_summarize(struct call *call, struct rcache_summary *summary)
{
    struct rows rows = { 0 };
    int status = call_fetch(call, "rcache_summary", &rows);

    *summary = (struct rcache_summary){ 0 };
    if (status || rows.count == 0 || !row_text(rows.items, "state"))
        return status;

    const struct row *row = rows.items;
    summary->state = row_text(row, "state");
    summary->steps = (size_t)row_number(row, "steps");
    summary->has_figures = !isnan(row_number(row, "peak_regions"));
    summary->detail_dropped = row_number(row, "detail_dropped") > 0;
    summary->figures = summary->has_figures ? describe_figures(&call->arena, row) : summary->state;
    summary->remark = explain(&call->arena, summary->state, row_text(row, "ucx"));
    return 0;
}

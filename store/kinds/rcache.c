#include <string.h>

#include "store/load.h"
#include "store/rcache_trouble.h"
#include "store/statement.h"

/* A node's share of a row of step_rcache. */
struct summary {
    uint32_t state;
    const char *ucx;
    uint64_t caches;
    uint64_t peak_regions, peak_bytes, peak_pinned;
    uint64_t events[RCACHE_FIGURES];
    bool hits_approximate;
    uint64_t interval_ms;
};

static void raise_peak(uint64_t *peak, uint64_t value)
{
    if (value != UNKNOWN && (*peak == UNKNOWN || value > *peak))
        *peak = value;
}

static void add_cache(struct summary *summary, const struct rcache_cache *cache)
{
    if (cache->state > summary->state)
        summary->state = cache->state;
    if (cache->state < RCACHE_SAMPLED)
        return;

    summary->caches++;
    raise_peak(&summary->peak_regions, cache->peaks[RCACHE_REGIONS]);
    raise_peak(&summary->peak_bytes, cache->peaks[RCACHE_BYTES]);
    for (int event = RCACHE_LEVELS; event < RCACHE_FIGURES; event++)
        summary->events[event] = count_add(summary->events[event], cache->end.figures[event]);
    summary->hits_approximate |= cache->hits_approximate;
    if (cache->series.points.count > 0)
        raise_peak(&summary->interval_ms,
                   (uint64_t)cache->series.interval_ms << cache->series.shift);
}

static int load_summary(const struct load *load, struct error *err)
{
    const struct rcache_section *section = bundle_rcache(load->bundle);
    struct summary sum = { .peak_regions = UNKNOWN, .peak_bytes = UNKNOWN, .peak_pinned = UNKNOWN };

    EACH (process, section->processes) {
        if (process->ucx && (!sum.ucx || strcmp(process->ucx, sum.ucx) < 0))
            sum.ucx = process->ucx;
        raise_peak(&sum.peak_pinned, process->peak_pinned);
        EACH (cache, process->caches)
            add_cache(&sum, cache);
    }
    for (int event = RCACHE_LEVELS; event < RCACHE_FIGURES && sum.caches == 0; event++)
        sum.events[event] = UNKNOWN;

    return sql_run(load->store, "load/rcache.sql",
                   SQL_BIND({ ":step", sql_integer(load->step) },
                            { ":state", sql_count(sum.state) }, { ":ucx", sql_text(sum.ucx) },
                            { ":processes", sql_count(section->processes.count) },
                            { ":caches", sql_count(sum.caches) },
                            { ":peak_regions", sql_count(sum.peak_regions) },
                            { ":peak_bytes", sql_count(sum.peak_bytes) },
                            { ":peak_pinned", sql_count(sum.peak_pinned) },
                            { ":hits", sql_count(sum.events[RCACHE_HITS]) },
                            { ":misses", sql_count(sum.events[RCACHE_MISSES]) },
                            { ":evictions", sql_count(sum.events[RCACHE_EVICTIONS]) },
                            { ":invalidations", sql_count(sum.events[RCACHE_INVALIDATIONS]) },
                            { ":hits_approximate", sql_count(sum.hits_approximate) },
                            { ":interval_ms", sql_count(sum.interval_ms) }),
                   err);
}

/* A node's share of a row of rcache_trouble. */
struct tally {
    uint64_t processes, cost_ns, rank;
    struct trouble worst;
};

static void add_trouble(struct tally *tally, const struct trouble *trouble, uint64_t rank)
{
    if (trouble->amount == 0)
        return;
    tally->processes++;
    tally->cost_ns = count_add(tally->cost_ns, trouble->cost_ns);
    if (trouble->amount > tally->worst.amount ||
        (trouble->amount == tally->worst.amount && rank < tally->rank)) {
        tally->worst = *trouble;
        tally->rank = rank;
    }
}

static int load_troubles(const struct load *load, struct error *err)
{
    struct tally tallies[TROUBLE_KINDS] = { 0 };

    EACH (process, bundle_rcache(load->bundle)->processes) {
        struct trouble found[TROUBLE_KINDS];

        trouble_find(process, found);
        for (int kind = 0; kind < TROUBLE_KINDS; kind++)
            add_trouble(&tallies[kind], &found[kind], process->rank);
    }
    for (int kind = 0; kind < TROUBLE_KINDS; kind++) {
        const struct tally *tally = &tallies[kind];

        if (tally->processes > 0 &&
            sql_run(load->store, "load/rcache_trouble.sql",
                    SQL_BIND({ ":step", sql_integer(load->step) },
                             { ":kind", sql_text(trouble_names[kind]) },
                             { ":processes", sql_count(tally->processes) },
                             { ":seconds", sql_seconds(tally->cost_ns) },
                             { ":rank", sql_count(tally->rank) },
                             { ":cache", sql_text(tally->worst.cache) },
                             { ":amount", sql_count(tally->worst.amount) },
                             { ":reference", sql_count(tally->worst.reference) }),
                    err))
            return -1;
    }
    return 0;
}

static int load_rcache(const struct load *load, struct error *err)
{
    return load_summary(load, err) || load_troubles(load, err) ? -1 : 0;
}

const struct store_kind store_kind_rcache = {
    .data = &data_kind_rcache,
    .keeps_bundle = true,
    .load = load_rcache,
};

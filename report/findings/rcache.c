/* Puts into words the trouble that store/rcache_trouble.c found as bundles were loaded.
 */
#include <math.h>
#include <string.h>

#include "report/diagnosis/finding.h"
#include "report/text/units.h"

/* A row of the query "rcache_trouble". */
struct worst_case {
    struct arena *arena;
    const char *who; /* "Rank 3's ucp_rcache" */
    double amount, reference;
    const char *about;   /* before a figure that includes hits */
    bool limits_ignored; /* UCX_RCACHE_MAX_* do not reach this cache */
};

static struct finding evictions(const struct worst_case *worst)
{
    return (struct finding){
        .kind = "rcache-thrashing",
        .title = "UCX's registration cache is thrashing",
        .evidence = arena_printf(worst->arena, "%s evicted %s regions in %s%s lookups.", worst->who,
                                 format_count(worst->amount).text, worst->about,
                                 format_count(worst->reference).text),
        .advice = "Raise UCX_RCACHE_MAX_REGIONS or UCX_RCACHE_MAX_SIZE, whichever is set, until "
                  "the buffers in use fit; or send from fewer buffers.",
    };
}

static struct finding invalidations(const struct worst_case *worst)
{
    return (struct finding){
        .kind = "rcache-invalidations",
        .title = "Buffers are registered again and again",
        .evidence = arena_printf(
            worst->arena, "%s lost %s regions to unmapping or merging in %s%s lookups.", worst->who,
            format_count(worst->amount).text, worst->about, format_count(worst->reference).text),
        .advice = "Reuse message buffers instead of freeing them, or make malloc keep them with "
                  "MALLOC_MMAP_MAX_=0 and MALLOC_TRIM_THRESHOLD_=-1. A higher UCX_RNDV_THRESH and "
                  "UCX_ZCOPY_THRESH make UCX copy them instead.",
    };
}

static const char *advise_limit(const struct worst_case *worst, const char *setting)
{
    return arena_printf(worst->arena, "Reuse message buffers, or set %s.%s", setting,
                        worst->limits_ignored ? " For this cache that takes UCX 1.16 or "
                                                "later; UCX_RCACHE_ENABLE=n turns it off."
                                              : "");
}

static struct finding growth(const struct worst_case *worst, const char *halfway, const char *end,
                             const char *setting)
{
    return (struct finding){
        .kind = "rcache-growth",
        .title = "UCX's registration cache grows without bound",
        .evidence = arena_printf(worst->arena,
                                 "%s has no limit, and was still growing at its end: from %s "
                                 "halfway to %s. A longer run may fail to register memory.",
                                 worst->who, halfway, end),
        .advice = advise_limit(worst, setting),
    };
}

static struct finding bytes_grow(const struct worst_case *worst)
{
    return growth(worst, format_size(worst->reference).text, format_size(worst->amount).text,
                  "UCX_RCACHE_MAX_SIZE");
}

static struct finding regions_grow(const struct worst_case *worst)
{
    return growth(worst, format_count(worst->reference).text,
                  arena_printf(worst->arena, "%s regions", format_count(worst->amount).text),
                  "UCX_RCACHE_MAX_REGIONS");
}

static struct finding backlog(const struct worst_case *worst)
{
    const char *until = isnan(worst->reference) ? ""
                                                : arena_printf(worst->arena, ", or above %s",
                                                               format_size(worst->reference).text);

    return (struct finding){
        .kind = "rcache-backlog",
        .title = "UCX holds on to memory that the program has freed",
        .evidence = arena_printf(worst->arena,
                                 "%s kept %s of unmapped regions registered. UCX releases them "
                                 "only when it next registers a buffer%s.",
                                 worst->who, format_size(worst->amount).text, until),
        .advice = advise_limit(worst, "UCX_RCACHE_MAX_UNRELEASED=512M"),
    };
}

#define LOCK_ADVICE                                                                                \
    "Raise \"ulimit -l\" (srun --propagate=NONE keeps the node's own), or set "                    \
    "UCX_RCACHE_MAX_SIZE below it."

static struct finding failures(const struct worst_case *worst)
{
    bool limited = !isnan(worst->reference);

    return (struct finding){
        .kind = "rcache-failures",
        .title = "UCX failed to register memory",
        .evidence = arena_printf(worst->arena, "%s failed in %s of its registrations.%s",
                                 worst->who, format_count(worst->amount).text,
                                 limited ? arena_printf(worst->arena, " It may lock %s.",
                                                        format_size(worst->reference).text)
                                         : ""),
        .advice = limited ? LOCK_ADVICE
                          : "Set UCX_RCACHE_MAX_REGIONS or UCX_RCACHE_MAX_SIZE below the peak that "
                            "\"mpiacct rcache\" shows, so that old regions make room.",
    };
}

static struct finding lock_limit(const struct worst_case *worst)
{
    return (struct finding){
        .kind = "rcache-lock-limit",
        .title = "Locked memory is near its limit",
        .evidence = arena_printf(
            worst->arena,
            "%s pinned or locked %s of the %s allowed; past that, registration fails.", worst->who,
            format_size(worst->amount).text, format_size(worst->reference).text),
        .advice = LOCK_ADVICE,
    };
}

static struct finding cache_limit(const struct worst_case *worst, const char *peak,
                                  const char *limit, const char *setting)
{
    return (struct finding){
        .kind = "rcache-limit",
        .title = arena_printf(worst->arena, "UCX's registration cache is at or near %s", setting),
        .evidence = arena_printf(worst->arena, "%s held up to %s, and evicts above %s.", worst->who,
                                 peak, limit),
        .advice = arena_printf(worst->arena, "Raise %s before you run a larger problem.", setting),
    };
}

static struct finding byte_limit(const struct worst_case *worst)
{
    return cache_limit(worst, format_size(worst->amount).text, format_size(worst->reference).text,
                       "UCX_RCACHE_MAX_SIZE");
}

static struct finding region_limit(const struct worst_case *worst)
{
    return cache_limit(worst,
                       arena_printf(worst->arena, "%s regions", format_count(worst->amount).text),
                       format_count(worst->reference).text, "UCX_RCACHE_MAX_REGIONS");
}

static const struct {
    const char *trouble;
    struct finding (*describe)(const struct worst_case *worst);
} kinds[] = {
    { "evictions", evictions },   { "invalidations", invalidations },
    { "bytes-grow", bytes_grow }, { "regions-grow", regions_grow },
    { "failures", failures },     { "lock-limit", lock_limit },
    { "byte-limit", byte_limit }, { "region-limit", region_limit },
    { "backlog", backlog },
};

static struct worst_case read_case(struct arena *arena, const struct row *row)
{
    const char *cache = row_text(row, "cache"), *ucx = row_text(row, "ucx");
    double rank = row_number(row, "rank");
    const char *process = isnan(rank) ? "A process" : arena_printf(arena, "Rank %.0f", rank);

    return (struct worst_case){
        .arena = arena,
        .who = cache ? arena_printf(arena, "%s's %s", process, cache) : process,
        .amount = row_number(row, "amount"),
        .reference = row_number(row, "reference"),
        .about = row_number(row, "hits_approximate") > 0 ? "about " : "",
        .limits_ignored = cache && strncmp(cache, "ucp_", strlen("ucp_")) == 0 && ucx &&
                          strverscmp(ucx, "1.16") < 0,
    };
}

static void add_finding(struct call *call, struct findings *findings, const struct row *row,
                        struct finding finding)
{
    double processes = row_number(row, "processes");

    if (processes > 1)
        finding.evidence = arena_printf(&call->arena, "%s It is the worst of %.0f processes.",
                                        finding.evidence, processes);
    finding.cost = row_number(row, "seconds");
    finding.step = row_value(row, "step")->integer;
    findings_add(call, findings, finding);
}

int find_rcache(struct call *call, struct findings *findings)
{
    struct rows rows = { 0 };
    int status = call_fetch(call, "rcache_trouble", &rows);

    EACH (row, rows) {
        struct worst_case worst = read_case(&call->arena, row);

        for (size_t i = 0; i < LENGTH(kinds); i++)
            if (strcmp(kinds[i].trouble, row_text(row, "kind")) == 0)
                add_finding(call, findings, row, kinds[i].describe(&worst));
    }
    return status;
}

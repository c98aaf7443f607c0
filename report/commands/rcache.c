#include <string.h>

#include "report/cli/command.h"
#include "report/rcache/summary.h"
#include "report/selection/jobs.h"

#define MAIN (COLUMN_DEFAULT | COLUMN_BRIEF)

/* clang-format off */
#define STEP_COLUMN { "JobID", COLUMN_TEXT, COLUMN_SEVERAL, "the step" }
#define CACHE_COLUMN \
    { "Cache", COLUMN_TEXT, MAIN | COLUMN_SHRINKS, "UCX's name for the cache, such as ucp_rcache" }
#define STATE_COLUMN \
    { "State", COLUMN_TEXT, MAIN, "active, sampled, empty, no cache, no UCX or unavailable" }
#define PEAK_COLUMNS \
    { "PeakRegions", COLUMN_COUNT, MAIN, "the most regions that one cache held", "sampled" }, \
    { "PeakBytes", COLUMN_BYTES, MAIN, "the most bytes that one cache held", "sampled" }
#define EVENT_COLUMNS(counts, rate) \
    { "Hits", COLUMN_COUNT, (counts) | COLUMN_SUMS, "lookups that found their buffer registered", \
      "HitsApproximate" }, \
    { "Misses", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS, "lookups that had to register it" }, \
    { "HitPct", COLUMN_PERCENT, MAIN, "hits as a percentage of lookups", "HitsApproximate" }, \
    { "Evictions", COLUMN_COUNT, MAIN | COLUMN_SUMS, "regions dropped to stay within a limit" }, \
    { "EvictionRate", COLUMN_REAL, rate, "evictions per second" }, \
    { "Invalidations", COLUMN_COUNT, COLUMN_SUMS, "regions dropped because unmapped or merged" }, \
    { "HitsApproximate", COLUMN_INTEGER, 0, "1 if Hits and HitPct may be too high, else 0" }
#define PROCESS_COLUMNS \
    { "Failures", COLUMN_COUNT, COLUMN_SUMS, "misses whose registration failed" }, \
    { "RegisterTime", COLUMN_SECONDS, COLUMN_SUMS, "time in registering and deregistering" }, \
    { "Regions", COLUMN_COUNT, COLUMN_SUMS, "regions held at the end" }, \
    { "Bytes", COLUMN_BYTES, COLUMN_SUMS, "bytes held at the end" }, \
    { "PeakUnreleased", COLUMN_BYTES, 0, "the most unmapped bytes that awaited clean-up" }, \
    { "PeakPinned", COLUMN_BYTES, 0, "the most pinned memory seen in a process (VmPin)" }, \
    { "PeakLocked", COLUMN_BYTES, 0, "the most locked memory seen in a process (VmLck)" }, \
    { "LockLimit", COLUMN_BYTES, 0, "the limit on each of those (ulimit -l), if there is one" }
/* clang-format on */

static const struct column rank_columns[] = {
    STEP_COLUMN,
    { "Rank", COLUMN_INTEGER, MAIN, "the world rank; without MPI, the launcher's task number" },
    { "Node", COLUMN_TEXT, COLUMN_SPARE, "the node that it ran on" },
    CACHE_COLUMN,
    STATE_COLUMN,
    PEAK_COLUMNS,
    EVENT_COLUMNS(COLUMN_DEFAULT, COLUMN_SPARE),
    PROCESS_COLUMNS,
    { "Unreleased", COLUMN_BYTES, COLUMN_SUMS, "unmapped bytes that awaited clean-up at the end" },
    { "PeakQueued", COLUMN_COUNT, 0, "in a sampled cache, the most entries that awaited clean-up" },
    { "RegionLimit", COLUMN_COUNT, 0, "UCX_RCACHE_MAX_REGIONS, if the cache has that limit" },
    { "ByteLimit", COLUMN_BYTES, 0, "UCX_RCACHE_MAX_SIZE, likewise" },
    { "UnreleasedLimit", COLUMN_BYTES, 0, "UCX_RCACHE_MAX_UNRELEASED, likewise" },
    { "Lifetime", COLUMN_SECONDS, 0, "from the cache's creation to its last sign of life" },
    { "Instances", COLUMN_INTEGER, 0, "above 1 where several caches share the row" },
    { "PID", COLUMN_INTEGER, 0, "the process id" },
    { "UCX", COLUMN_TEXT, 0, "the version of UCX" },
    { 0 },
};

static const struct column node_columns[] = {
    STEP_COLUMN,
    { "Node", COLUMN_TEXT, MAIN, "the node" },
    CACHE_COLUMN,
    STATE_COLUMN,
    { "Processes", COLUMN_INTEGER, COLUMN_SUMS, "the node's processes that have this cache" },
    PEAK_COLUMNS,
    EVENT_COLUMNS(0, COLUMN_SPARE),
    PROCESS_COLUMNS,
    { 0 },
};

static const struct column time_columns[] = {
    STEP_COLUMN,
    { "Time", COLUMN_SECONDS, MAIN, "from the step's start to the interval's end" },
    { "Start", COLUMN_MOMENT, 0, "when the interval began" },
    { "Interval", COLUMN_SECONDS, 0, "its length" },
    CACHE_COLUMN,
    { "Processes", COLUMN_INTEGER, 0, "the processes that had this cache in the interval" },
    { "Regions", COLUMN_COUNT, MAIN, "regions held at the interval's end, summed over them" },
    { "Bytes", COLUMN_BYTES, MAIN, "bytes held then" },
    { "Unreleased", COLUMN_BYTES, 0, "unmapped bytes that awaited clean-up then" },
    { "MaxRegions", COLUMN_COUNT, 0, "the most regions that one process held then" },
    { "MaxBytes", COLUMN_BYTES, 0, "the most bytes that one process held then" },
    EVENT_COLUMNS(COLUMN_SPARE, COLUMN_DEFAULT),
    { 0 },
};

static const struct column size_columns[] = {
    STEP_COLUMN,
    CACHE_COLUMN,
    { "MinBytes", COLUMN_BYTES, MAIN, "the least size of a region in this row" },
    { "MaxBytes", COLUMN_BYTES, MAIN, "the greatest, if there is one" },
    { "Regions", COLUMN_COUNT, MAIN | COLUMN_SUMS, "such regions held at the end" },
    { "Registrations", COLUMN_COUNT, MAIN | COLUMN_SUMS, "such regions ever registered" },
    { 0 },
};

static const struct view by_rank = { "rcache", "rcache", rank_columns, "-PeakBytes" };
static const struct view by_node = { "rcache --by node", "rcache_nodes", node_columns,
                                     "-PeakBytes" };
static const struct view by_time = { "rcache --by time", "rcache_time", time_columns, NULL };
static const struct view by_size = { "rcache --by size", "rcache_sizes", size_columns, NULL };

static const struct view *choose_view(const struct call *call)
{
    const char *by = call_option(call, "by");

    if (!by || strcmp(by, "rank") == 0)
        return &by_rank;
    if (strcmp(by, "node") == 0)
        return &by_node;
    return strcmp(by, "time") == 0 ? &by_time : &by_size;
}

static int set_filters(struct call *call)
{
    const char *cache = call_option(call, "cache");
    int64_t rank = -1;
    int status = call_option_number(call, "rank", 0, UINT32_MAX, &rank);

    if (rank >= 0)
        json_object_set_new(call->parameters, "rank", json_integer(rank));
    if (cache)
        json_object_set_new(call->parameters, "cache",
                            json_string(arena_text(&call->arena, cache, strlen(cache))));
    return status;
}

static int explain_no_rows(struct call *call, const struct rcache_summary *summary)
{
    const char *label = call->overview.label;

    if (summary->detail_dropped)
        return call_fail(call, STATUS_NO_DATA,
                         "this detail of %s is no longer kept; \"mpiacct show\" has its peaks",
                         label);
    if (summary->has_figures || !summary->remark)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no figures for that rank or cache; \"mpiacct rcache -j %s\" "
                         "lists what it has",
                         label, call->overview.id);
    return call_fail(call, STATUS_NO_DATA, "%s has no rcache figures: %s", label, summary->remark);
}

static int run(struct call *call)
{
    struct rcache_summary summary;
    struct table *table;
    int status = set_filters(call);

    if (status || (status = call_find_jobs(call)) || (status = rcache_summarize(call, &summary)))
        return status;
    if (!summary.state)
        return call_fail(call, STATUS_NO_DATA,
                         "%s was not recorded with rcache; give --monitor without a list, or add "
                         "rcache to it",
                         call->overview.label);

    /* The table adds JobID when overview.worlds is above 1. Here that means several steps. */
    call->overview.worlds = summary.steps;
    if ((status = table_open(call, choose_view(call), &table)) ||
        (status = table_fill(call, table)))
        return status;
    if (table_row_count(table) == 0)
        return explain_no_rows(call, &summary);
    if (call->overview.partial)
        notice("%s is partial: %s", call->overview.label, call->overview.reason);
    if (summary.detail_dropped)
        notice("some detail of %s is no longer kept, so nodes may be missing",
               call->overview.label);
    if (summary.remark && table_is_for_people(call))
        notice("%s", summary.remark);
    return 0;
}

const struct command command_rcache = {
    .name = "rcache",
    .summary = "UCX's registration caches, by rank, node, time or size",
    .description = "Shows how much memory each process kept registered through UCX, and how well "
                   "its caches worked. One cache can lie on another and hold the same memory, so "
                   "do not add up caches of different names. \"~\" marks an approximate figure.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "rank|node|time|size", "what a row stands for; the default is rank" },
            { "rank", 0, "N", "only this rank" },
            { "cache", 0, "NAME", "only the caches of this name" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct rcache -j 4711 --sort=-Evictions --top=5",
              "The five caches that evicted the most." },
            { "mpiacct rcache -j 4711 --by time --rank 0", "How rank 0's caches grew." },
            { 0 },
        },
    .views = (const struct view *const[]){ &by_rank, &by_node, &by_time, &by_size, NULL },
    .run = run,
};

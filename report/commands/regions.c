#include "common/dump/regions.h"

#include <string.h>

#include "report/cli/command.h"
#include "report/selection/jobs.h"

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, 0, "the step or job, if only one MPI world has the region" },
    { "World", COLUMN_INTEGER, 0, "which of the selected MPI worlds that is" },
    { "Region", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS,
      "the name that the program gave it" },
    { "Ranks", COLUMN_INTEGER, 0, "how many ranks entered it" },
    { "Calls", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_BRIEF,
      "how often it was begun, summed over ranks" },
    { "Time", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_BRIEF,
      "time in it and in the regions inside it, summed over ranks" },
    { "MPITime", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_BRIEF,
      "the part of that spent in MPI calls", "estimated" },
    { "MPIPct", COLUMN_PERCENT, 0, "the same as a percentage", "estimated" },
    { "P2PMsgs", COLUMN_COUNT, 0, "point-to-point messages sent" },
    { "P2PBytes", COLUMN_BYTES, COLUMN_DEFAULT, "their payload" },
    { "CollBytes", COLUMN_BYTES, COLUMN_SPARE, "the data handed in to collectives" },
    { "ParallelEff", COLUMN_PERCENT, COLUMN_DEFAULT, "LoadBalance times CommEff", "estimated" },
    { "LoadBalance", COLUMN_PERCENT, COLUMN_DEFAULT,
      "its ranks' mean time outside MPI, as a percentage of the largest", "estimated" },
    { "CommEff", COLUMN_PERCENT, COLUMN_SPARE,
      "that largest time, as a percentage of the longest that a rank spent in the region",
      "estimated" },
    { "BusiestRank", COLUMN_INTEGER, 0, "the rank with that largest time" },
    { "Unended", COLUMN_COUNT, 0, "begins without an end, which last to their thread's end" },
    { "Unbegun", COLUMN_COUNT, 0, "ends without a begin, which are ignored" },
    { 0 },
};

static const struct view view = { "regions", "regions", columns, "-Time" };

static void notice_unbalanced(const struct rows *regions, const char *field, const char *what)
{
    const char *first = NULL;
    size_t count = 0;

    EACH (region, *regions)
        if (row_number(region, field) > 0 && count++ == 0)
            first = row_text(region, "Region");
    if (count == 1)
        notice("region \"%s\" %s; -o Region,%s says how often", first, what, field);
    else if (count > 1)
        notice("region \"%s\" %s, as were %zu more; see -o Region,%s", first, what, count - 1,
               field);
}

static void notice_mistakes(const struct call *call, const struct rows *regions)
{
    if (!call->overview.live)
        notice_unbalanced(regions, "Unended", "was begun and not ended");
    notice_unbalanced(regions, "Unbegun", "was ended without being begun");
    EACH (region, *regions) {
        if (strcmp(row_text(region, "Region"), REGION_OTHER) == 0)
            notice("the program has too many regions: the later ones are counted as " REGION_OTHER
                   "; leave changing numbers out of their names");
        if (strcmp(row_text(region, "Region"), REGION_UNNAMED) == 0)
            notice("regions without a name are counted as " REGION_UNNAMED);
    }
}

static int run(struct call *call)
{
    struct rows regions = { 0 };
    struct table *table;
    int status = call_need_mpi(call);

    if (status || (status = table_open(call, &view, &table)) ||
        (status = call_fetch(call, view.query, &regions)))
        return status;
    if (!regions.count)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no regions; a program names them with mpiacct_region_begin and "
                         "mpiacct_region_end of <mpiacct.h>",
                         call->overview.label);
    EACH (region, regions)
        table_add(table, region);
    status = table_close(table);
    notice_mistakes(call, &regions);
    return status;
}

const struct command command_regions = {
    .name = "regions",
    .summary = "time, traffic and efficiency of the program's named regions",
    .description = "Shows each region that the program named through mpiacct.h, or from Fortran or "
                   "Python. A region's figures include those of the regions inside it. The "
                   "efficiencies are unknown where ranks are missing, paused unevenly or call MPI "
                   "from several threads. Without -j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .examples =
        (const struct example[]){
            { "mpiacct regions -j 4711 --sort=LoadBalance", "Where the work is least even." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

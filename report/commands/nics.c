#include "report/cli/command.h"
#include "report/selection/jobs.h"

enum { BOTH = COLUMN_DEFAULT | COLUMN_BRIEF };

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT, "the step; a batch step includes those that it ran" },
    { "Node", COLUMN_TEXT, BOTH | COLUMN_SHRINKS, "the node" },
    { "Device", COLUMN_TEXT, BOTH | COLUMN_SHRINKS,
      "an RDMA device and its port, or an interface" },
    { "Rate", COLUMN_BYTES, COLUMN_DEFAULT, "the link's bytes per second, at the step's start" },
    { "SentBytes", COLUMN_BYTES, BOTH | COLUMN_SUMS, "all that it sent, with headers" },
    { "RecvBytes", COLUMN_BYTES, BOTH | COLUMN_SUMS, "all that it received" },
    { "Errors", COLUMN_COUNT, BOTH | COLUMN_SUMS, "bad packets and symbols", "errors_bound" },
    { "Retries", COLUMN_COUNT, COLUMN_SPARE | COLUMN_SUMS, "times that RDMA had to send again",
      "retries_bound" },
    { "Shared", COLUMN_TEXT, COLUMN_DEFAULT, "yes if other jobs or steps may have added to these" },
    { "SentPackets", COLUMN_COUNT, COLUMN_SPARE | COLUMN_SUMS, "packets sent" },
    { "RecvPackets", COLUMN_COUNT, COLUMN_SUMS, "packets received" },
    { "Drops", COLUMN_COUNT, COLUMN_SUMS, "packets discarded", "drops_bound" },
    { "LinkDowns", COLUMN_COUNT, COLUMN_SUMS, "times that the link went down", "link_downs_bound" },
    { "SendWaits", COLUMN_COUNT, 0, "the device's ticks in which the fabric held data back" },
    { "BusyPct", COLUMN_PERCENT, 0, "the busier direction's mean, as a percentage of Rate" },
    { "Gbps", COLUMN_REAL, 0, "Rate in gigabits per second" },
    { "Type", COLUMN_TEXT, 0, "Ethernet, InfiniBand, RoCE, Omni-Path, EFA or Slingshot" },
    { "Model", COLUMN_TEXT, 0, "the adapter's PCI ids" },
    { "Counters", COLUMN_TEXT, 0, "the kernel's counters of mishaps that moved" },
    { "Reason", COLUMN_TEXT, 0, "why figures are missing, or only lower bounds" },
    { 0 },
};

static const struct view view = { "nics", "nics", columns, "-SentBytes" };

struct listing {
    struct table *table;
    size_t rows, rows_with_gaps;
};

static int add_row(void *context, const struct row *row)
{
    struct listing *listing = context;

    listing->rows++;
    listing->rows_with_gaps += row_text(row, "Reason") != NULL;
    return table_add(listing->table, row);
}

static int run(struct call *call)
{
    struct listing listing = { 0 };
    int status = call_find_jobs(call);

    if (status || (status = table_open(call, &view, &listing.table)) ||
        (status = call_query(call, view.query, add_row, &listing)))
        return status;
    if (!listing.rows)
        return call_fail(call, STATUS_NO_DATA,
                         "no network device is recorded for %s: none was in use, or the job was "
                         "imported or recorded by an older release",
                         call->overview.label);

    const bool explains = table_uses(call, listing.table, "Reason");
    status = table_close(listing.table);
    if (listing.rows_with_gaps && !explains)
        notice("%zu of %zu rows lack figures; -o Node,Device,Reason says why",
               listing.rows_with_gaps, listing.rows);
    return status;
}

const struct command command_nics = {
    .name = "nics",
    .summary = "what each node's network devices carried, and their errors",
    .question = ASKS_NETWORK,
    .description = "Shows how far the counters of each network device moved during each step, with "
                   "or without MPI. They count all of the node's traffic, that of file systems "
                   "too. Without -j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .examples =
        (const struct example[]){
            { "mpiacct nics -j 4711", "Which devices carried the job's traffic." },
            { "mpiacct nics -a -S now-1days --sort=-Errors --top=10",
              "The links with the most errors, and the jobs that met them." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

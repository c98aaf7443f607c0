#include "report/cli/command.h"
#include "report/hangs/fields.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"

enum { SHOWN = COLUMN_DEFAULT | COLUMN_SUMS };

static const struct column columns[] = {
    WORLD_COLUMNS,
    { "Rank", COLUMN_INTEGER, COLUMN_DEFAULT | COLUMN_BRIEF, "the rank in MPI_COMM_WORLD" },
    { "Node", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS, "where it ran" },
    { "PID", COLUMN_INTEGER, 0, "its process id" },
    { "App", COLUMN_TEXT, 0, "its program" },
    { "State", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF,
      "finalized; or, where its record ends before that, \"in MPI\" or \"outside MPI\"" },
    { "RankTime", COLUMN_SECONDS, COLUMN_SUMS,
      "time from MPI_Init to MPI_Finalize, less pauses, for each thread that is busy in MPI" },
    { "MPITime", COLUMN_SECONDS, SHOWN, "the part of that spent in MPI calls", "estimated" },
    { "MPIPct", COLUMN_PERCENT, COLUMN_SPARE, "the same as a percentage", "estimated" },
    { "SyncTime", COLUMN_SECONDS, COLUMN_SUMS, "the part spent in synchronising collectives" },
    { "SentBytes", COLUMN_BYTES, SHOWN, "payload sent: point-to-point, collective and one-sided" },
    { "RecvBytes", COLUMN_BYTES, SHOWN, "payload received, likewise" },
    { "P2PMsgs", COLUMN_COUNT, COLUMN_SUMS, "point-to-point messages sent" },
    { "P2PBytes", COLUMN_BYTES, COLUMN_SUMS, "their payload" },
    { "P2PRecvBytes", COLUMN_BYTES, COLUMN_SUMS, "point-to-point payload received" },
    { "OffNodeBytes", COLUMN_BYTES, COLUMN_SUMS, "point-to-point payload sent to another node" },
    { "CollCalls", COLUMN_COUNT, COLUMN_SUMS, "collective calls" },
    { "CollBytes", COLUMN_BYTES, COLUMN_SUMS, "the data that it handed in to them" },
    { "RMABytes", COLUMN_BYTES, COLUMN_SUMS, "one-sided payload, in both directions" },
    { "LastCall", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS,
      "the call that it was in, or else the last that it made" },
    { "StuckFor", COLUMN_SECONDS, COLUMN_ADDED,
      "how long it had been in that call when it ended; with --live, by now" },
    { "WaitsFor", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_ADDED,
      "the world ranks that the call waits for, or any; in a collective, those that have not "
      "come" },
    { "LastComm", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_KEEPS_END | COLUMN_ADDED,
      "the communicator that it waits on" },
    { "LastTag", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_ADDED, "the tags that it waits for, or any" },
    { "LastSite", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_KEEPS_END | COLUMN_ADDED,
      "where the program made the call" },
    { "TotalCPU", COLUMN_SECONDS, COLUMN_SUMS | COLUMN_AS_SACCT,
      "user and system CPU time of its process" },
    { "CPUWait", COLUMN_SECONDS, COLUMN_SUMS,
      "time runnable but not running since MPI_Init, of the thread that waited most" },
    { "CPUs", COLUMN_TEXT, COLUMN_SHRINKS, "where its busy threads may run, as 0-3" },
    { "Threads", COLUMN_INTEGER, 0, "the most threads that it had, MPI's own too" },
    { "MaxRSS", COLUMN_BYTES, COLUMN_AS_SACCT, "the most memory that it had resident" },
    { "WireBytes", COLUMN_BYTES, COLUMN_SUMS,
      "what it sent to other nodes over TCP, with collectives and headers; unknown over RDMA" },
    { "BusyThreads", COLUMN_INTEGER, 0,
      "threads that ran or waited to run for a tenth of the time" },
    { 0 },
};

static const struct view view = { "ranks", "ranks", columns, "-MPITime,-SentBytes" };

/* Where a rank hangs, people want to see that rather than its traffic. */
static int print_ranks(struct call *call)
{
    struct held_worlds worlds = { 0 };
    struct table *table;
    int status = table_open(call, &view, &table);

    if (!status && (table_is_default(call) || table_uses(call, table, HELD_FIELDS)))
        status = held_load(call, 0, &worlds);
    if (!status && table_is_default(call) && held_any_stuck(&worlds))
        status = table_open(call,
                            view_with_defaults(call, &view, "StuckFor,WaitsFor,LastTag,LastSite",
                                               "State,MPITime,MPIPct,SentBytes,RecvBytes"),
                            &table);
    if (status || !worlds.count)
        return status ? status : table_fill(call, table);
    status = held_query_ranks(call, &worlds, table_add, table);
    return status ? status : table_close(table);
}

static int run(struct call *call)
{
    int status = call_need_detail(call);

    if (status || !world_is_imported(call))
        return status ? status : print_ranks(call);
    return table_print(call,
                       view_with_defaults(call, &view, "P2PMsgs,P2PBytes,P2PRecvBytes,RMABytes",
                                          "Node,MPITime,MPIPct,SentBytes,RecvBytes,LastCall"));
}

const struct command command_ranks = {
    .name = "ranks",
    .summary = "time, bytes and last call of each rank",
    .description = "Shows each recorded rank. The rank with the least time in MPI is often the one "
                   "that the others wait for. Without -j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .examples =
        (const struct example[]){
            { "mpiacct ranks -j 4711 --sort=MPITime --top=5", "The five that waited least." },
            { "mpiacct ranks -j 4711 -o Rank,Node,CPUs,BusyThreads,TotalCPU,CPUWait",
              "Whether ranks had to share cores." },
            { "mpiacct ranks -j 4711 --live -b", "Where each rank of a running job is now." },
            { "mpiacct ranks -j 4711 -o Rank,LastCall,StuckFor,WaitsFor,LastSite",
              "Who waited for whom when the job was killed." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

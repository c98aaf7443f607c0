#include "report/cli/command.h"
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
    { 0 },
};

static const struct view view = { "ranks", "ranks", columns, "-MPITime,-SentBytes" };

static int run(struct call *call)
{
    int status = call_need_detail(call);

    if (status || !world_is_imported(call))
        return status ? status : table_print(call, &view);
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
            { "mpiacct ranks -j 4711 --live -b", "Where each rank of a running job is now." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

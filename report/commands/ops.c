#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"

enum { SHOWN = COLUMN_DEFAULT | COLUMN_SUMS };

static const struct column columns[] = {
    WORLD_COLUMNS,
    { "Comm", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS, "the communicator" },
    { "Size", COLUMN_INTEGER, 0, "how many ranks it has" },
    { "Members", COLUMN_TEXT, COLUMN_SPARE | COLUMN_SHRINKS, "its world ranks" },
    { "Op", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS, "the MPI function" },
    { "Class", COLUMN_TEXT, 0, "p2p, coll, rma, wait, comm, io or other" },
    { "Calls", COLUMN_COUNT, SHOWN | COLUMN_BRIEF, "calls that returned, summed over ranks" },
    { "Transfers", COLUMN_COUNT, COLUMN_SUMS,
      "messages sent, collectives started or one-sided accesses; a persistent request's starts "
      "count at the call that made it" },
    { "SentBytes", COLUMN_BYTES, SHOWN, "payload sent, or handed in to a collective" },
    { "RecvBytes", COLUMN_BYTES, SHOWN, "payload that arrived, or came back from a collective" },
    { "Time", COLUMN_SECONDS, SHOWN | COLUMN_BRIEF, "time in the calls, summed over ranks",
      "estimated" },
    { "AvgTime", COLUMN_SECONDS, 0, "the mean time of a call", "estimated" },
    { 0 },
};

static const struct view view = { "ops", "ops", columns, "-Time,-SentBytes" };

static int run(struct call *call)
{
    int status = call_need_mpi(call);

    if (status || (status = world_choose_comms(call)))
        return status;
    if (call_option_is(call, "by", "op")) {
        call_set_flag(call, "by_op", true);
        return table_print(call, view_with_defaults(call, &view, "AvgTime", "JobID,Comm,Members"));
    }
    if (call_option(call, "fold"))
        return table_print(call, view_with_defaults(call, &view, "Size", "Members"));
    return table_print(call, &view);
}

const struct command command_ops = {
    .name = "ops",
    .summary = "calls, bytes and time for each MPI function",
    .description = "Shows each MPI function that was called on each communicator. The bytes of a "
                   "non-blocking or persistent request belong to the call that made it. Without "
                   "-j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "comm|op", "a row for each communicator (the default), or sums over all" },
            OPTION_COMM,
            OPTION_FOLD,
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct ops -j 4711 --by=op --top=5", "The five functions that took longest." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

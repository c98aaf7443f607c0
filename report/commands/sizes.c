#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"

static const struct column columns[] = {
    WORLD_COLUMNS,
    { "Comm", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_KEEPS_END, "the communicator, with --by=comm" },
    { "Members", COLUMN_TEXT, COLUMN_SHRINKS, "its world ranks" },
    { "Class", COLUMN_TEXT, COLUMN_DEFAULT,
      "p2p, coll or rma; all where an imported file mixes them" },
    { "Op", COLUMN_TEXT, COLUMN_SHRINKS, "the MPI function, with --by=op or --by=comm" },
    { "MinBytes", COLUMN_BYTES, COLUMN_DEFAULT, "the smallest size in the bin" },
    { "MaxBytes", COLUMN_BYTES, COLUMN_DEFAULT, "the largest size in the bin" },
    { "Count", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_SUMS,
      "messages sent, or collective calls, or one-sided accesses, of such a size" },
    { "Pct", COLUMN_PERCENT, COLUMN_DEFAULT, "their share of the class, or of the function" },
    { 0 },
};

static const struct view view = { "sizes", "sizes", columns, "-Count" };

static int run(struct call *call)
{
    int status = call_need_mpi(call);

    if (status || (status = world_choose_comms(call)))
        return status;
    if (call_option_is(call, "by", "comm")) {
        call_set_flag(call, "per_comm", true);
        return table_print(call, view_with_defaults(call, &view, "Comm,Members,Op", "Class"));
    }
    bool per_op = call_option_is(call, "by", "op");
    call_set_flag(call, "per_op", per_op);
    return table_print(call, view_with_defaults(call, &view, per_op ? "Op" : "", "JobID"));
}

const struct command command_sizes = {
    .name = "sizes",
    .summary = "how large the messages were",
    .description = "Counts messages, collective calls and one-sided accesses by their size, in "
                   "bins from one power of two to the next. Without -j or another filter, shows "
                   "your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "class|op|comm",
              "a histogram for each class (the default), function, or communicator and function" },
            OPTION_COMM,
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct sizes -j 4711 --comm=halo --by=op", "Sizes on one communicator." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

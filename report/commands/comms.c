#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"

enum {
    SHOWN = COLUMN_DEFAULT | COLUMN_SUMS,
    BRIEF = SHOWN | COLUMN_BRIEF,
    SPARE = COLUMN_SPARE | COLUMN_SUMS,
};

static const struct column columns[] = {
    WORLD_COLUMNS,
    { "Comm", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS | COLUMN_KEEPS_END,
      "the name that the program gave it, or else one that shows its origin" },
    { "Size", COLUMN_INTEGER, 0, "how many ranks it has" },
    { "Members", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS,
      "its world ranks; 0-62:2 is every second one" },
    { "Count", COLUMN_COUNT, COLUMN_SUMS, "how many communicators --fold joined in the row" },
    { "Instances", COLUMN_COUNT, COLUMN_SUMS, "how often it was made, in a loop that frees it" },
    { "Kind", COLUMN_TEXT, 0, "intra or inter; overflow and none gather other traffic" },
    { "P2PMsgs", COLUMN_COUNT, SHOWN, "point-to-point messages, counted at the sender" },
    { "P2PBytes", COLUMN_BYTES, BRIEF, "their payload" },
    { "OffNodeBytes", COLUMN_BYTES, SPARE, "the part of that sent to another node" },
    { "CollCalls", COLUMN_COUNT, SHOWN, "collective calls, summed over ranks" },
    { "CollBytes", COLUMN_BYTES, BRIEF, "the data that ranks handed in to them" },
    { "O2ABytes", COLUMN_BYTES, COLUMN_SUMS, "bytes between ranks in one-to-all collectives" },
    { "A2OBytes", COLUMN_BYTES, COLUMN_SUMS, "the same in all-to-one collectives" },
    { "A2ABytes", COLUMN_BYTES, COLUMN_SUMS, "the same in all-to-all collectives" },
    { "RMABytes", COLUMN_BYTES, COLUMN_SUMS, "one-sided payload, in both directions" },
    { "Time", COLUMN_SECONDS, BRIEF, "time in its calls, summed over ranks", "estimated" },
    { "WaitTime", COLUMN_SECONDS, SPARE,
      "estimated waiting: in synchronising collectives, each rank's time beyond the least of any",
      "WaitTime" },
    { "Straggler", COLUMN_INTEGER, COLUMN_SPARE, "the world rank that others clearly waited for" },
    { 0 },
};

static const struct view view = { "comms", "comms", columns, "-Time,-P2PBytes,-CollBytes" };

static int run(struct call *call)
{
    int status = call_need_mpi(call);

    if (status || (status = world_choose_comms(call)))
        return status;
    const struct view *shown = &view;
    if (world_is_imported(call))
        shown = view_with_defaults(call, shown, "O2ABytes,A2OBytes,A2ABytes",
                                   "OffNodeBytes,CollCalls,CollBytes,Time,WaitTime,Straggler");
    if (call_option(call, "fold"))
        shown = view_with_defaults(call, shown, "Size,Count", "Members");
    return table_print(call, shown);
}

const struct command command_comms = {
    .name = "comms",
    .summary = "traffic and time for each communicator",
    .description = "Shows each communicator's messages, bytes, collectives and time, summed over "
                   "its ranks. Without -j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options = (const struct command_option[]){ OPTION_FOLD, { 0 } },
    .examples =
        (const struct example[]){
            { "mpiacct comms -j 4711 -o Comm,Members,Time,WaitTime,Straggler",
              "Where ranks waited, and for whom." },
            { "mpiacct comms -j 4711 --fold", "All rows of a process grid as one line." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/selection/world.h"

enum { SHOWN = COLUMN_DEFAULT | COLUMN_SUMS };

/* clang-format off */
#define CALL_COLUMNS \
    { "Op", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS, "the MPI function" }, \
    { "Class", COLUMN_TEXT, 0, "p2p, coll, rma, wait, comm, io or other" }, \
    { "Calls", COLUMN_COUNT, SHOWN | COLUMN_BRIEF, "calls that returned" }, \
    { "Transfers", COLUMN_COUNT, COLUMN_SUMS, \
      "messages sent, collectives started or one-sided accesses; a persistent request's starts " \
      "count at the call that made it" }, \
    { "SentBytes", COLUMN_BYTES, SHOWN, "payload sent, or handed in to a collective" }, \
    { "RecvBytes", COLUMN_BYTES, SHOWN, "payload that arrived, or came back from a collective" }, \
    { "Time", COLUMN_SECONDS, SHOWN | COLUMN_BRIEF, "time in the calls, also in one that never returned", \
      "estimated" }, \
    { "AvgTime", COLUMN_SECONDS, 0, "the mean time of a call that returned", "estimated" }

#define LONGEST_AND_IO_COLUMNS \
    { "LongestCall", COLUMN_SECONDS, 0, \
      "the longest single call; of fast calls, the longest that was timed", "estimated" }, \
    { "ReadBytes", COLUMN_BYTES, COLUMN_SUMS, "bytes read from files by MPI-IO" }, \
    { "WrittenBytes", COLUMN_BYTES, COLUMN_SUMS, "bytes written to them" }
/* clang-format on */

static const struct column columns[] = {
    WORLD_COLUMNS,
    { "Comm", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS | COLUMN_KEEPS_END,
      "the communicator" },
    { "Size", COLUMN_INTEGER, 0, "how many ranks it has" },
    { "Members", COLUMN_TEXT, COLUMN_SPARE | COLUMN_SHRINKS, "its world ranks" },
    CALL_COLUMNS,
    { "MinRankTime", COLUMN_SECONDS, 0, "the least time of a rank that made such a call",
      "estimated" },
    { "MaxRankTime", COLUMN_SECONDS, 0, "the most time of one rank", "estimated" },
    { "MaxRank", COLUMN_INTEGER, 0, "the world rank with that time" },
    LONGEST_AND_IO_COLUMNS,
    { "Ranks", COLUMN_INTEGER, 0, "how many ranks made such a call" },
    { 0 },
};

static const struct column rank_columns[] = {
    WORLD_COLUMNS,
    { "Rank", COLUMN_INTEGER, COLUMN_DEFAULT | COLUMN_BRIEF, "the rank in MPI_COMM_WORLD" },
    { "Node", COLUMN_TEXT, COLUMN_SHRINKS, "where it ran" },
    { "Comm", COLUMN_TEXT, COLUMN_SHRINKS | COLUMN_KEEPS_END,
      "the communicator, if all calls were on those of one name" },
    CALL_COLUMNS,
    LONGEST_AND_IO_COLUMNS,
    { 0 },
};

static const struct view view = { "ops", "ops", columns, "-Time,-SentBytes" };
static const struct view rank_view = { "ops --by rank", "ops_by_rank", rank_columns,
                                       "-Time,-SentBytes" };

/* The spread takes every rank's figures, so it is worked out only for those who ask. */
static int print_sums(struct call *call, const struct view *chosen)
{
    struct table *table;
    int status = table_open(call, chosen, &table);

    if (status)
        return status;
    call_set_flag(call, "spread", table_uses(call, table, "MinRankTime,MaxRankTime,MaxRank,Ranks"));
    return table_fill(call, table);
}

static int run(struct call *call)
{
    const bool by_rank = call_option_is(call, "by", "rank");
    int status = by_rank ? call_need_detail(call) : call_need_mpi(call);

    if (status || (status = world_choose_comms(call)))
        return status;
    if (by_rank)
        return table_print(call, view_with_defaults(call, &rank_view, "LongestCall", ""));
    if (call_option_is(call, "by", "op")) {
        call_set_flag(call, "by_op", true);
        return print_sums(call, view_with_defaults(call, &view, "AvgTime", "JobID,Comm,Members"));
    }
    if (call_option(call, "fold"))
        return print_sums(call, view_with_defaults(call, &view, "Size", "Members"));
    return print_sums(call, &view);
}

const struct command command_ops = {
    .name = "ops",
    .summary = "calls, bytes and time for each MPI function",
    .description = "Shows each MPI function that was called on each communicator, summed over "
                   "ranks. The bytes of a "
                   "non-blocking or persistent request belong to the call that made it. Without "
                   "-j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "by", 0, "comm|op|rank",
              "a row for each communicator (the default), sums over all, or those for each rank" },
            OPTION_COMM,
            OPTION_FOLD,
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct ops -j 4711 --by=op --top=5", "The five functions that took longest." },
            { "mpiacct ops -j 4711 -o Op,MinRankTime,MaxRankTime,MaxRank,LongestCall",
              "Whether all ranks wait alike, and whether in one long call." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, &rank_view, NULL },
    .run = run,
};

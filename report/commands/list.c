#include <string.h>

#include "report/cli/command.h"
#include "report/sacct/alone.h"
#include "report/sacct/derive.h"
#include "report/selection/jobs.h"

/* sacct's fields beyond the basic ones: from the query or derived, plain or in sacct's own form. */
enum {
    STORED = COLUMN_OF_SACCT,
    STORED_FORM = STORED | COLUMN_AS_SACCT,
    DERIVED = STORED | COLUMN_ADDED,
    DERIVED_FORM = DERIVED | COLUMN_AS_SACCT,
};

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF,
      "the job or step: 4711, 4711.0, 4700_3, 4711+1; L7 outside Slurm" },
    { "JobIDRaw", COLUMN_TEXT, 0, "the same, with an array task's or component's own number" },
    { "JobName", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS, "the job's or step's name" },
    { "User", COLUMN_TEXT, 0, "the job's owner" },
    { "UID", COLUMN_INTEGER, 0, "the owner's number" },
    { "Account", COLUMN_TEXT, 0, "the account that the job was charged to" },
    { "Partition", COLUMN_TEXT, 0, "the job's partition" },
    { "QOS", COLUMN_TEXT, 0, "the job's quality of service" },
    { "Cluster", COLUMN_TEXT, 0, "the cluster's name" },
    { "State", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SHRINKS,
      "a job's state by Slurm; a step's by how its tasks ended" },
    { "ExitCode", COLUMN_TEXT, COLUMN_BRIEF, "the exit code and the signal, as 0:9" },
    { "Submit", COLUMN_MOMENT, 0, "when the job was submitted, or the step started" },
    { "Start", COLUMN_MOMENT, 0, "when it started" },
    { "End", COLUMN_MOMENT, 0, "when it ended" },
    { "Elapsed", COLUMN_ELAPSED, COLUMN_SPARE, "how long it ran" },
    { "NNodes", COLUMN_INTEGER, 0, "the number of nodes" },
    { "NodeList", COLUMN_TEXT, 0, "its nodes" },
    { "NTasks", COLUMN_INTEGER, 0, "the tasks that Slurm started for the step" },
    { "Restarts", COLUMN_INTEGER, 0, "how often the job had been requeued before this run" },
    { "App", COLUMN_TEXT, 0, "the program; for a job, that of its largest step" },
    { "Library", COLUMN_TEXT, 0, "the MPI library and its version" },
    { "Ranks", COLUMN_INTEGER, COLUMN_DEFAULT, "the MPI ranks that were recorded" },
    { "ExpectedRanks", COLUMN_INTEGER, 0, "those, and the ranks that left no record" },
    { "Coverage", COLUMN_TEXT, 0, "the two together, as 3/4" },
    { "Data", COLUMN_TEXT, COLUMN_DEFAULT, "complete, partial or none" },
    { "Reason", COLUMN_TEXT, 0, "why data is partial or absent, or what was not counted" },
    { "RankTime", COLUMN_SECONDS, 0,
      "time from MPI_Init to MPI_Finalize, less pauses, summed over ranks and their busy threads" },
    { "MPITime", COLUMN_SECONDS, 0, "the part of that spent in MPI calls", "estimated" },
    { "SampledTime", COLUMN_SECONDS, 0, "the part of MPITime that is an estimate from samples" },
    { "MPIPct", COLUMN_PERCENT, COLUMN_DEFAULT, "MPITime as a percentage of RankTime",
      "estimated" },
    { "P2PMsgs", COLUMN_COUNT, 0, "point-to-point messages, counted at the sender" },
    { "P2PBytes", COLUMN_BYTES, COLUMN_DEFAULT, "their payload" },
    { "OffNodeBytes", COLUMN_BYTES, 0, "the part of that sent to another node" },
    { "CollCalls", COLUMN_COUNT, 0, "collective calls, summed over ranks" },
    { "CollBytes", COLUMN_BYTES, COLUMN_DEFAULT, "the data that ranks handed in to them" },
    { "RMABytes", COLUMN_BYTES, 0, "one-sided payload, in both directions" },
    { "Rcache", COLUMN_TEXT, 0, "the state of UCX's registration caches: see \"mpiacct rcache\"" },
    { "RcacheRegions", COLUMN_COUNT, 0, "the most regions that one such cache held",
      "rcache_sampled" },
    { "RcacheBytes", COLUMN_BYTES, 0, "the most bytes that one held", "rcache_sampled" },
    { "RcacheEvictions", COLUMN_COUNT, 0, "their evictions, summed" },
    { "ParallelEff", COLUMN_PERCENT, 0,
      "useful time as a percentage of ranks times the run's length: LoadBalance times CommEff",
      "estimated" },
    { "LoadBalance", COLUMN_PERCENT, 0, "the mean useful time of a rank, against the largest",
      "estimated" },
    { "CommEff", COLUMN_PERCENT, 0, "the largest useful time of a rank, against the run's length",
      "estimated" },
    { "WireBytes", COLUMN_BYTES, 0,
      "what went to other nodes by the kernel's or the port's count, with collectives and headers",
      "wire_shared" },
    { "WireShared", COLUMN_TEXT, 0, "yes if other jobs may have added to WireBytes, or no" },
    { "Transport", COLUMN_TEXT, 0, "what carried the traffic: any of shm, tcp and rdma" },
    { "TotalCPU", COLUMN_SECONDS, COLUMN_AS_SACCT, "user and system CPU time, summed over tasks" },
    { "MaxRSS", COLUMN_BYTES, COLUMN_AS_SACCT, "the most memory that one process had resident" },
    { "UsefulTime", COLUMN_SECONDS, 0, "time outside MPI, summed over ranks", "estimated" },
    { "Settings", COLUMN_TEXT, 0, "the environment that shapes MPI, if all runs had the same" },
    /* In sacct's order, so that the start of a name picks the same field. */
    { "AdminComment", COLUMN_TEXT, STORED, "an admin's comment" },
    { "AllocCPUS", COLUMN_INTEGER, STORED, "allocated CPUs" },
    { "AllocNodes", COLUMN_COUNT, DERIVED_FORM, "allocated nodes" },
    { "AllocTRES", COLUMN_TEXT, STORED, "allocated resources" },
    { "AssocID", COLUMN_INTEGER, STORED, "the association" },
    { "AveCPU", COLUMN_ELAPSED, DERIVED_FORM, "a task's mean CPU time" },
    { "Comment", COLUMN_TEXT, STORED, "from --comment, if Slurm stores it" },
    { "Constraints", COLUMN_TEXT, STORED, "from --constraint" },
    { "Container", COLUMN_TEXT, STORED, "the job's --container" },
    { "CPUTime", COLUMN_ELAPSED, DERIVED_FORM, "ElapsedRaw times AllocCPUS" },
    { "CPUTimeRAW", COLUMN_INTEGER, DERIVED, "that in seconds" },
    { "DerivedExitCode", COLUMN_TEXT, STORED, "the steps' highest exit code" },
    { "ElapsedRaw", COLUMN_INTEGER, DERIVED, "whole seconds run, less Suspended" },
    { "Eligible", COLUMN_MOMENT, STORED, "when it could first start" },
    { "Extra", COLUMN_TEXT, STORED, "from --extra, if Slurm stores it" },
    { "FailedNode", COLUMN_TEXT, STORED, "the node whose failure ended it" },
    { "GID", COLUMN_INTEGER, STORED, "the group's number" },
    { "Group", COLUMN_TEXT, DERIVED, "its name" },
    { "Licenses", COLUMN_TEXT, STORED, "from --licenses" },
    { "MaxRSSNode", COLUMN_TEXT, STORED, "where MaxRSS was reached" },
    { "MaxRSSTask", COLUMN_INTEGER, STORED, "by which task" },
    { "McsLabel", COLUMN_TEXT, STORED, "from --mcs-label" },
    { "MinCPU", COLUMN_ELAPSED, STORED_FORM, "a task's least CPU time" },
    { "MinCPUNode", COLUMN_TEXT, STORED, "its node" },
    { "MinCPUTask", COLUMN_INTEGER, STORED, "that task" },
    { "NCPUS", COLUMN_INTEGER, DERIVED, "AllocCPUS" },
    { "Planned", COLUMN_ELAPSED, DERIVED_FORM, "from Eligible to Start" },
    { "PlannedCPU", COLUMN_ELAPSED, DERIVED_FORM, "that times ReqCPUS" },
    { "PlannedCPURAW", COLUMN_INTEGER, DERIVED, "that in seconds" },
    { "Priority", COLUMN_INTEGER, STORED, "the job's priority" },
    { "ReqCPUS", COLUMN_INTEGER, DERIVED, "requested CPUs" },
    { "ReqMem", COLUMN_BYTES, DERIVED_FORM | COLUMN_FROM_MEGA, "requested memory" },
    { "ReqNodes", COLUMN_COUNT, DERIVED_FORM, "requested nodes" },
    { "ReqTRES", COLUMN_TEXT, STORED, "requested resources" },
    { "Reservation", COLUMN_TEXT, STORED, "the job's reservation" },
    { "Reserved", COLUMN_ELAPSED, DERIVED_FORM, "Planned's older name" },
    { "ResvCPU", COLUMN_ELAPSED, DERIVED_FORM, "PlannedCPU's" },
    { "ResvCPURAW", COLUMN_INTEGER, DERIVED, "PlannedCPURAW's" },
    { "StdErr", COLUMN_TEXT, STORED, "the job's --error" },
    { "StdIn", COLUMN_TEXT, STORED, "its --input" },
    { "StdOut", COLUMN_TEXT, STORED, "its --output" },
    { "Suspended", COLUMN_ELAPSED, DERIVED_FORM, "time suspended" },
    { "SystemComment", COLUMN_TEXT, STORED, "Slurm's own comment" },
    { "SystemCPU", COLUMN_SECONDS, STORED_FORM, "TotalCPU's part in the kernel" },
    { "Timelimit", COLUMN_ELAPSED, DERIVED_FORM, "the time limit, or UNLIMITED" },
    { "TimelimitRaw", COLUMN_INTEGER, STORED, "that in minutes" },
    { "UserCPU", COLUMN_SECONDS, STORED_FORM, "TotalCPU's part outside the kernel" },
    { "WCKey", COLUMN_TEXT, STORED, "from --wckey" },
    { "WorkDir", COLUMN_TEXT, STORED, "the job's directory" },
    { 0 },
};

static const struct view view = { "list", "list", columns, NULL, "MPIACCT_FORMAT" };

static int open_table(struct call *call, struct table **table)
{
    const int status = table_open(call, &view, table);
    const char *format = call_option(call, "format");

    if (status && strstr(call->err.text, "unknown field") &&
        !sacct_explain_fields(call, &view, format ? format : getenv(view.format_variable)))
        sacct_explain_fields(call, &view, call_option(call, "sort"));
    return status;
}

/* Whether the rows need what the query gives only with :sacct, or what is derived from that. */
static bool needs_sacct(struct call *call, const struct table *table)
{
    const char *fields = "Submit,NodeList";

    for (const struct column *column = columns; column->name; column++)
        if (column->flags & COLUMN_OF_SACCT)
            fields = arena_printf(&call->arena, "%s,%s", fields, column->name);
    return table_uses(call, table, fields) || call_option(call, "truncate") ||
           call_option(call, "use-local-uid");
}

struct listing {
    struct call *call;
    struct table *table;
    bool wants_hint;
    const char *hint;
};

static int add_row(void *context, const struct row *row)
{
    struct listing *listing = context;

    if (listing->wants_hint && !listing->hint)
        listing->hint = live_hint_for(listing->call, row);
    return table_add(listing->table, row);
}

static int fill(struct call *call, struct table *table, bool as_sacct)
{
    struct listing listing = { call, table,
                               call_option(call, "jobs") && table_is_for_people(call) &&
                                   !call_option(call, "noheader") };

    if (!as_sacct && !listing.wants_hint)
        return table_fill(call, table);
    int status = as_sacct ? sacct_query_list(call, add_row, &listing)
                          : call_query(call, view.query, add_row, &listing);
    if (!status && !(status = table_close(table)) && listing.hint)
        notice("%s", listing.hint);
    return status;
}

/* As in sacct, an empty list is no failure. */
static int run(struct call *call)
{
    struct table *table;

    call_set_flag(call, "allocations", call_option(call, "allocations"));
    int status = open_table(call, &table);
    if (status)
        return status;
    call_set_flag(call, "efficiencies",
                  table_uses(call, table, "ParallelEff,LoadBalance,CommEff,UsefulTime"));
    call_set_flag(call, "settings", table_uses(call, table, "Settings"));
    const bool as_sacct = needs_sacct(call, table);
    call_set_flag(call, "sacct", as_sacct);
    call_set_flag(call, "task_usage", as_sacct || table_uses(call, table, "TotalCPU,MaxRSS"));
    if ((status = call_find_source(call)) || (status = fill(call, table, as_sacct)))
        return status;
    if (table_row_count(table) == 0 && table_is_for_people(call) &&
        !call_option(call, "noheader")) {
        call_no_jobs(call);
        notice("%s", call->err.text);
    }
    return 0;
}

const struct command command_list = {
    .name = "list",
    .summary = "jobs and steps, as sacct lists them (the default command)",
    .question = ASKS_WHAT_RAN,
    .description = "Reports what MPI jobs did on the network. Without a command, lists jobs and "
                   "their steps as sacct does: by default your own, since midnight. A job's row "
                   "sums its steps. Record a job with \"srun --monitor\" or \"mpiacct run\".",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "allocations", 'X', NULL, "jobs only, without their steps" },
            { "truncate", 'T', NULL, "cut start, end and elapsed times to the window",
              OPTION_LATER },
            { "use-local-uid", 0, NULL, "give UID as this host numbers the user", OPTION_LATER },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct -X -S now-7days --sort=-MPIPct --top=10",
              "Your ten jobs of the last week that spent the largest share of time in MPI." },
            { "mpiacct -j 4711 -nP -o JobID,P2PBytes,OffNodeBytes",
              "Exact figures of one job and its steps, for a script." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

#include "report/cli/command.h"
#include "report/selection/jobs.h"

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
    { "Submit", COLUMN_MOMENT, 0, "when the job was submitted" },
    { "Start", COLUMN_MOMENT, 0, "when it started" },
    { "End", COLUMN_MOMENT, 0, "when it ended" },
    { "Elapsed", COLUMN_ELAPSED, COLUMN_SPARE, "how long it ran" },
    { "NNodes", COLUMN_INTEGER, 0, "the number of nodes" },
    { "NodeList", COLUMN_TEXT, 0, "the job's nodes" },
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
    { "TotalCPU", COLUMN_SECONDS, 0, "user and system CPU time, summed over ranks" },
    { "MaxRSS", COLUMN_BYTES, 0, "the most memory that one rank had resident" },
    { "UsefulTime", COLUMN_SECONDS, 0, "time outside MPI, summed over ranks", "estimated" },
    { "Settings", COLUMN_TEXT, 0, "the environment that shapes MPI, if all runs had the same" },
    { 0 },
};

static const struct view view = { "list", "list", columns, NULL, "MPIACCT_FORMAT" };

/* As in sacct, an empty list is no failure. */
static int run(struct call *call)
{
    struct table *table;

    call_set_flag(call, "allocations", call_option(call, "allocations"));
    int status = table_open(call, &view, &table);
    if (status)
        return status;
    call_set_flag(call, "efficiencies",
                  table_uses(call, table, "ParallelEff,LoadBalance,CommEff,UsefulTime"));
    call_set_flag(call, "settings", table_uses(call, table, "Settings"));
    if ((status = call_find_source(call)) || (status = table_fill(call, table)))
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

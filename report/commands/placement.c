#include <math.h>
#include <string.h>

#include "report/call/output.h"
#include "report/call/progress.h"
#include "report/cli/command.h"
#include "report/placement/bisect.h"
#include "report/placement/measured.h"
#include "report/placement/partition.h"
#include "report/placement/switches.h"
#include "report/selection/jobs.h"
#include "report/text/units.h"

static const struct column columns[] = {
    { "JobID", COLUMN_TEXT, COLUMN_DEFAULT, "the step whose ranks are placed" },
    { "Ranks", COLUMN_INTEGER, COLUMN_DEFAULT, "lines in the host file" },
    { "NNodes", COLUMN_INTEGER, COLUMN_DEFAULT, "nodes in the host file" },
    { "P2PBytes", COLUMN_BYTES, COLUMN_DEFAULT, "bytes sent point to point, to known ranks" },
    { "OffNodeBefore", COLUMN_BYTES, COLUMN_DEFAULT, "those of them that crossed between nodes" },
    { "OffNodeAfter", COLUMN_BYTES, COLUMN_DEFAULT, "those that would, with the host file" },
    { "SavedPct", COLUMN_PERCENT, COLUMN_DEFAULT, "the difference, as a share of OffNodeBefore" },
    { "OffSwitchBefore", COLUMN_BYTES, 0, "the bytes that crossed between leaf switches" },
    { "OffSwitchAfter", COLUMN_BYTES, 0, "those that would" },
    { 0 },
};

static const struct view view = { "placement", NULL, columns, NULL };

struct proposal {
    struct world world;
    struct measured_job job;
    struct fabric fabric;
    struct crossing before, after;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Slurm gives commas, '#' and '*' a meaning in a host file. */
static int check_hosts(struct call *call, const struct hosts *hosts)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    struct hosts sorted = { 0 };

    EACH (name, hosts->names) {
        if ((*name)[strspn(*name, allowed)])
            return call_fail(call, STATUS_USAGE,
                             "\"%s\" cannot stand in a host file; name the nodes with --hosts",
                             *name);
        *LIST_ADD(&call->arena, &sorted.names) = *name;
    }
    LIST_SORT(&sorted.names, by_name);
    EACH (name, sorted.names)
        if (name > sorted.names.items && by_name(name - 1, name) == 0)
            return call_fail(call, STATUS_USAGE, "--hosts has %s twice; name each node once",
                             *name);
    return 0;
}

/* As srun does: consecutive ranks together, and the first nodes take one more if they must. */
static void place_in_blocks(struct measured_job *job, uint32_t nodes)
{
    uint32_t ranks = job->graph.ranks, rank = 0;

    for (uint32_t node = 0; node < nodes; node++)
        for (uint32_t seats = ranks / nodes + (node < ranks % nodes); seats > 0; seats--)
            job->node_of[rank++] = node;
}

static int choose_hosts(struct call *call, struct measured_job *job)
{
    const char *list = call_option(call, "hosts");
    struct hosts hosts = { 0 };

    if (!list && !job->hosts.names.count)
        return call_fail(call, STATUS_NO_DATA,
                         "%s does not say where its ranks ran; name the nodes with --hosts",
                         call->overview.label);
    if (!list)
        return check_hosts(call, &job->hosts);
    if (hostlist_expand(&call->arena, list, &hosts, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--hosts: %s", call->err.text);
    if (!hosts.names.count || hosts.names.count > job->graph.ranks)
        return call_fail(call, STATUS_USAGE, "--hosts names %zu nodes; %u ranks can fill 1 to %u",
                         hosts.names.count, job->graph.ranks, job->graph.ranks);

    int status = check_hosts(call, &hosts);
    if (!status && hosts.names.count != job->hosts.names.count) {
        notice("\"before\" is for ranks in blocks on these %zu nodes, not for the measured run",
               hosts.names.count);
        place_in_blocks(job, (uint32_t)hosts.names.count);
    }
    job->hosts = hosts;
    return status;
}

/* What is better for a thinned graph may be worse for the job, which then keeps its map. */
static int improve(struct call *call, struct proposal *proposal)
{
    struct measured_job *job = &proposal->job;
    struct crossing *before = &proposal->before, *after = &proposal->after;
    const size_t size = job->graph.ranks * sizeof *job->node_of;
    uint32_t *found = memcpy(arena_alloc(&call->arena, size, 1), job->node_of, size);

    progress_begin("placing the ranks");
    int status = partition_improve(&job->graph, &proposal->fabric, found, &call->err);
    progress_end();
    if (status ||
        (status = measured_job_compare(call, job, &proposal->fabric, found, before, after)))
        return status;
    if (after->offnode <= before->offnode &&
        after->offnode + after->offswitch < before->offnode + before->offswitch)
        job->node_of = found;
    else
        *after = *before;
    return 0;
}

static int propose(struct call *call, struct proposal *proposal)
{
    struct measured_job *job = &proposal->job;
    int status = bisect_available(&call->err);

    if (status || (status = call_need_detail(call)) ||
        (status = world_enter_busiest(call, &proposal->world)) ||
        (status = measured_job_load(call, &proposal->world, job)) ||
        (status = choose_hosts(call, job)) ||
        (status = placement_switches(call, &job->hosts, &proposal->fabric)))
        return status;
    return improve(call, proposal);
}

static int write_host_file(struct call *call, const struct measured_job *job)
{
    FILE *out;
    int status = output_open(call, &out);

    if (status)
        return status;
    for (uint32_t rank = 0; rank < job->graph.ranks; rank++)
        fprintf(out, "%s\n", job->hosts.names.items[job->node_of[rank]]);
    return output_close(call, out);
}

static double saved_percent(const struct proposal *proposal)
{
    double before = (double)proposal->before.offnode;

    return before > 0 ? 100 * (double)(proposal->before.offnode - proposal->after.offnode) / before
                      : NAN;
}

static int print_figures(struct table *table, const struct proposal *proposal)
{
    const enum value_type by_switch = proposal->fabric.leaves ? VALUE_INTEGER : VALUE_NULL;
    const struct value values[] = {
        { VALUE_TEXT, .text = proposal->world.label },
        { VALUE_INTEGER, .integer = proposal->world.size },
        { VALUE_INTEGER, .integer = (int64_t)proposal->job.hosts.names.count },
        { VALUE_INTEGER, .integer = (int64_t)proposal->job.bytes },
        { VALUE_INTEGER, .integer = (int64_t)proposal->before.offnode },
        { VALUE_INTEGER, .integer = (int64_t)proposal->after.offnode },
        { proposal->before.offnode ? VALUE_REAL : VALUE_NULL, .real = saved_percent(proposal) },
        { by_switch, .integer = (int64_t)proposal->before.offswitch },
        { by_switch, .integer = (int64_t)proposal->after.offswitch },
    };
    const char *names[LENGTH(values)];

    for (size_t i = 0; i < LENGTH(values); i++)
        names[i] = columns[i].name;
    table_add(table, &(struct row){ LENGTH(values), names, values });
    return table_close(table);
}

static void explain(struct call *call, const struct proposal *proposal)
{
    const struct measured_job *job = &proposal->job;
    const char *path = call_option(call, "output");

    if (job->unplaced_bytes)
        notice("%s went to peers that are not known, and are left out of these figures",
               format_size((double)job->unplaced_bytes).text);
    if (!table_is_for_people(call))
        return;
    if (proposal->after.offnode == proposal->before.offnode &&
        proposal->after.offswitch == proposal->before.offswitch) {
        notice("found no better placement: off-node bytes stay at %s",
               format_size((double)proposal->before.offnode).text);
        return;
    }
    if (proposal->fabric.leaves > 1)
        notice("bytes between switches: %s before, %s after",
               format_size((double)proposal->before.offswitch).text,
               format_size((double)proposal->after.offswitch).text);
    notice("off-node bytes: %s before, %s after, %s%% fewer",
           format_size((double)proposal->before.offnode).text,
           format_size((double)proposal->after.offnode).text,
           format_percent(saved_percent(proposal)).text);
    if (call->overview.coll_bytes + call->overview.rma_bytes > (double)job->bytes)
        notice("collective and one-sided calls carry more bytes than this, and may gain or lose");
    notice("run: SLURM_HOSTFILE=%s srun -n %u --distribution=arbitrary ...", path ? path : "FILE",
           job->graph.ranks);
}

static int run(struct call *call)
{
    bool has_file = call_option(call, "output");
    bool has_table = has_file || !table_is_default(call);
    struct proposal proposal;
    struct table *table;
    int status = table_open(call, &view, &table);

    if (status || (status = propose(call, &proposal)))
        return status;
    if (has_file || !has_table)
        status = write_host_file(call, &proposal.job);
    if (!status && has_table)
        status = print_figures(table, &proposal);
    if (!status)
        explain(call, &proposal);
    return status;
}

const struct command command_placement = {
    .name = "placement",
    .summary = "a map of ranks to nodes that sends fewer bytes between nodes",
    .question = ASKS_NETWORK,
    .description =
        "Partitions the measured point-to-point traffic with METIS, keeping the number of ranks on "
        "each node, and prints a host file for srun --distribution=arbitrary: rank 0's node, rank "
        "1's node and so on. Where Slurm has a topology, heavy pairs stay under one switch. The "
        "off-node bytes before and after go to standard error.\n"
        "With --output, or with an option for tables, standard output has those figures instead.",
    .takes = TAKES_REPORT,
    .options =
        (const struct command_option[]){
            { "output", 0, "FILE", "write the host file here" },
            { "hosts", 0, "LIST", "use these nodes instead of the job's: n[5-8]" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct placement -j 4711 --output hosts", "Write a host file." },
            { "mpiacct placement -j 4711 --hosts $SLURM_JOB_NODELIST", "For a new allocation." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};

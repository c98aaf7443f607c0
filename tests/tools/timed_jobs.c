/*
 * usage: timed_jobs DATABASE [KEY=VALUE...]
 *
 * Stores jobs of tests/support/synthetic.h whose times are exact, with the kernel's evidence.
 * Beside jobs (how many) and those of keys_job, the keys are:
 *
 *   length=S     every rank's seconds from MPI_Init to MPI_Finalize; its step takes one more
 *   work=S       the useful seconds of an even rank, and odd_work=S those of an odd one
 *   share=N      so many ranks are bound to each CPU
 *   tcp=1        TCP carries the traffic within a node too
 *   link=N       sockets to other nodes are busy for all the time in MPI, and deliver N bytes a
 * second leaves=N     node i of job j is under the leaf switch (i + j) % N gap=S        each job
 * starts so long after the one before library=TEXT, settings=LINES, killed=1 (no rank finalizes),
 * threads=N (that call MPI)
 */
#include <err.h>

#include "common/bundle/topology.h"
#include "common/bundle/totals.h"
#include "common/bundle/usage.h"
#include "common/clock.h"
#include "common/operations.h"
#include "tests/support/keys.h"

static uint64_t key_ns(const char *key, uint64_t otherwise_ns)
{
    return key_text(key) ? (uint64_t)key_number(key, 0) * NS_PER_SECOND : otherwise_ns;
}

/* All of the time in MPI goes to MPI_Waitall. */
static void set_times(struct rank_record *rank)
{
    const uint64_t length_ns = key_ns("length", (uint64_t)SYNTHETIC_SECONDS * NS_PER_SECOND);
    const uint64_t even_ns = key_ns("work", length_ns);
    const uint64_t work_ns = rank->rank % 2 ? key_ns("odd_work", even_ns) : even_ns;

    rank->wall_ns = length_ns;
    EACH (comm, rank->comms)
        EACH (op, comm->ops) {
            op->time_ns = op->op == OP_Waitall ? length_ns - work_ns : 0;
            op->time_estimated = false;
        }
}

static struct rank_usage usage_for(struct bundle *bundle, const struct rank_record *rank)
{
    const uint64_t place = (uint64_t)(rank - bundle->ranks.items);
    const char *settings = key_text("settings") ? key_text("settings") : "";
    struct rank_usage usage = {
        .pid = rank->pid,
        .start_ns = rank->start_ns,
        .total_cpu_ns = rank->wall_ns,
        .max_rss_bytes = 1 << 30,
        .sampled_ns = rank->wall_ns,
        .cpu_ns = rank->wall_ns,
        .threads = 1,
        .busy_threads = 1,
        .cpus = arena_printf(&bundle->arena, "%u", (unsigned)(place / key_number("share", 1))),
        .settings = place == 0 ? settings : NULL,
    };

    EACH (comm, rank->comms) {
        EACH (peer, comm->peers)
            usage.tcp.local_bytes += key_number("tcp", 0) * peer->bytes;
        usage.tcp.local_bytes -= key_number("tcp", 0) * comm->offnode_bytes;
        usage.tcp.sent_bytes += comm->offnode_bytes;
    }
    usage.tcp.wire_bytes = usage.tcp.recv_bytes = usage.tcp.sent_bytes;
    if (key_text("link")) {
        usage.tcp.busy_ns = rank->wall_ns - key_ns("work", 0);
        usage.tcp.delivery_rate = key_number("link", 0);
    }
    return usage;
}

static void set_leaf(struct bundle *bundle, uint32_t leaf)
{
    const char *address = arena_printf(&bundle->arena, "top.leaf%u.n", leaf);

    *(struct switch_path *)bundle_data(bundle, &data_kind_topology) =
        switch_path_parse(&bundle->arena, address, "switch.switch.node", "n");
}

static int load_node(struct store *store, const struct synthetic *job, uint32_t node,
                     struct error *err)
{
    struct bundle bundle;

    synthetic_node(job, node, &bundle);
    struct usage_section *section = bundle_data(&bundle, &data_kind_usage);
    section->node_cpus = job->ranks_per_node;
    EACH (rank, bundle.ranks) {
        set_times(rank);
        rank->library = key_text("library") ? key_text("library") : rank->library;
        rank->state = key_number("killed", 0) ? RANK_OUTSIDE : RANK_FINALIZED;
        rank->extra_threads = rank->extra_busy_threads = key_number("threads", 1) - 1;
        const struct rank_usage usage = usage_for(&bundle, rank);
        *LIST_ADD(&bundle.arena, &section->ranks) = usage;
    }
    if (key_text("leaves"))
        set_leaf(&bundle, (node + job->job_id) % key_number("leaves", 1));
    bundle.step.start_ns = job->start * NS_PER_SECOND;
    bundle.step.end_ns = bundle.step.start_ns + bundle.ranks.items->wall_ns + NS_PER_SECOND;
    return load_and_free(store, &bundle, err);
}

static int load_job(struct store *store, const struct synthetic *job, struct error *err)
{
    struct bundle bundle;

    for (uint32_t node = 0; node < job->nodes; node++)
        if (load_node(store, job, node, err) != 0)
            return -1;
    synthetic_job(job, &bundle);
    return load_and_free(store, &bundle, err);
}

int main(int argc, char **argv)
{
    struct error error;

    if (argc < 2)
        errx(2, "usage: timed_jobs DATABASE [KEY=VALUE...]");
    keys_use(argv + 2);
    struct synthetic job = keys_job();
    struct store *store = store_open(argv[1], STORE_WRITE, 10000, &error);
    if (!store || store_begin(store, &error) != 0)
        errx(1, "%s", error.text);
    for (uint32_t left = key_number("jobs", 1); left > 0;
         left--, job.job_id++, job.start += key_number("gap", 0))
        if (load_job(store, &job, &error) != 0)
            errx(1, "%s", error.text);
    if (store_commit(store, &error) != 0)
        errx(1, "%s", error.text);
    store_close(store);
    return 0;
}

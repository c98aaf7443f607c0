/* slow-transport: TCP where shared memory or RDMA was at hand. */
#include <math.h>
#include <string.h>

#include "report/causes/ledger.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { OVER_TCP = 2, VALUE_WIDTH = 40 };

/* The most that the kernel's TCP takes for a message and its answer, and the least that it moves.
 */
static const double TCP_SECONDS = 50e-6, TCP_BYTES_PER_SECOND = 400e6;
/* Lower than for other causes: the evidence is certain, and the remedy is free. */
static const double LEAST_TRANSPORT_SHARE = 0.05;

/* A setting shuts a transport out if it lists none of these words, or lists one after a "^". */
static const struct choice {
    const char *name;
    const char *local, *remote; /* NULL where it has no bearing */
} choices[] = {
    { "OMPI_MCA_btl", "vader,sm,smcuda", "openib,uct,ofi,usnic" },
    { "UCX_TLS", "all,sm,shm,mm,posix,sysv,xpmem", "all,ib,rc,ud,dc,rc_x,rc_v,ud_x,ud_v,dc_x" },
    { "OMPI_MCA_pml", NULL, "ucx,cm" },
    { "I_MPI_FABRICS", "shm,shm:ofi", NULL },
    { "MPIR_CVAR_NOLOCAL", "0,no,false,off", NULL },
    { "MPICH_NOLOCAL", "0,no,false,off", NULL },
    { "FI_PROVIDER", NULL, "verbs,mlx,psm2,psm3,opx,cxi,efa,ucx" },
    { "I_MPI_OFI_PROVIDER", NULL, "verbs,mlx,psm2,psm3,opx,cxi,efa,ucx" },
};

/* Sites often exclude one of these, and the transport then works by another. */
#define REPLACEABLE                                                                                \
    ",openib,uct,ofi,usnic,smcuda,cm,xpmem,posix,sysv,ud,dc,rc_x,rc_v,ud_x,ud_v,dc_x,"

static bool shuts_out(struct arena *arena, const char *value, const char *words)
{
    const bool negated = *value == '^';
    const char *wanted = arena_printf(arena, ",%s,", words);

    for (char **item = text_split(arena, value + negated); *item; item++) {
        const char *word = arena_printf(arena, ",%s,", *item);
        if (strstr(wanted, word) && !(negated && strstr(REPLACEABLE, word)))
            return negated;
    }
    return !negated;
}

static void add_settings(const struct ledger *ledger, bool local, struct finding *finding)
{
    struct arena *arena = ledger->arena;
    const char *settings = NULL, *names = "";

    for (const struct choice *choice = choices; choice < choices + LENGTH(choices); choice++) {
        const char *value = evidence_setting(arena, ledger->world, choice->name);
        const char *words = local ? choice->local : choice->remote;
        if (!value || !*value || !words || !shuts_out(arena, value, words))
            continue;
        char *inert = text_inert(arena, value);
        text_cut(inert, VALUE_WIDTH);
        settings = arena_printf(arena, "%s %s=%s", settings ? settings : "", choice->name, inert);
        names = arena_printf(arena, "%s %s", names, choice->name);
    }
    if (!settings)
        return;
    finding->evidence = arena_printf(arena, "%s The job had%s.", finding->evidence, settings);
    finding->advice = arena_printf(arena, "let MPI choose: unset%s", names);
}

/* What TCP can have cost, were all other ranks waiting for the node's that used it most. */
static double most_cost(const struct ledger *ledger, double bytes_of_rank)
{
    const struct world_evidence *world = ledger->world;
    const double messages = fmax(world->p2p_count, 0) + fmax(world->rma_count, 0) +
                            fmax(world->coll_count, 0) * ceil(log2(world->size));

    return messages * TCP_SECONDS + ledger->ranks * bytes_of_rank / TCP_BYTES_PER_SECOND;
}

static bool claim(struct ledger *ledger, bool local, double most, struct finding finding)
{
    finding.kind = "slow-transport";
    finding.calls = WAITING_CALLS;
    finding.cost = fmin(ledger_common_on_core(ledger) - fmax(ledger->world->io_time, 0), most);
    if (!ledger_matters(ledger, finding.cost, LEAST_TRANSPORT_SHARE))
        return false;
    add_settings(ledger, local, &finding);
    ledger_claim(ledger, &ledger->common, finding);
    return true;
}

static bool claim_remote(struct ledger *ledger, const struct node_evidence *node)
{
    struct arena *arena = ledger->arena;
    const double most = most_cost(ledger, node->tcp_bytes / node->ranks);

    return claim(
        ledger, false, network_is_suspect(ledger) ? INFINITY : most,
        (struct finding){
            .title = "Traffic goes over TCP beside an idle RDMA device",
            .evidence =
                arena_printf(arena, "%s sent %s to other nodes over TCP, although %s is up.",
                             text_inert(arena, node->node), format_size(node->tcp_bytes).text,
                             text_inert(arena, node->port)),
            .advice = "use an MPI that is built with UCX or libfabric, and see that ucx_info -d "
                      "or fi_info lists the device inside the job.",
        });
}

static void claim_local(struct ledger *ledger, const struct node_evidence *node)
{
    struct arena *arena = ledger->arena;

    claim(ledger, true, most_cost(ledger, node->local_tcp_bytes / node->ranks),
          (struct finding){
              .title = "Ranks of one node talk over TCP, not shared memory",
              .evidence = arena_printf(arena, "The ranks on %s sent each other %s over TCP.",
                                       text_inert(arena, node->node),
                                       format_size(node->local_tcp_bytes).text),
              .advice = "look for a transport in the launcher's options and MPI's own files, and "
                        "see that the ranks share /dev/shm.",
          });
}

void claim_transport(struct ledger *ledger)
{
    const struct node_evidence *local = NULL, *remote = NULL;
    bool all_have_port = true;

    EACH (node, ledger->world->nodes) {
        all_have_port &= node->port != NULL;
        if (node->remote_transport == OVER_TCP && (!remote || node->tcp_bytes > remote->tcp_bytes))
            remote = node;
        if (node->local_transport >= 0 && (int)node->local_transport & OVER_TCP &&
            (!local || node->local_tcp_bytes > local->local_tcp_bytes))
            local = node;
    }
    if (remote && all_have_port && claim_remote(ledger, remote))
        return;
    /* Behind a slow link, shared memory would gain nothing. */
    if (local && !network_is_suspect(ledger))
        claim_local(ledger, local);
}

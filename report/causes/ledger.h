/*
 * A world's lost time, and what the rules have not yet claimed of it.
 *
 * Ranks times the run's length is the capacity. It is made of useful time, of the time by which
 * ranks worked less than the busiest (uneven), and of the time that even the busiest spent in MPI
 * (common). A rule takes its cost out of one of the two, so no other rule can claim it again.
 */
#pragma once

#include "report/causes/diagnose.h"

/* A cause is named from this share of the capacity, and from this many seconds for each rank. */
#define LEAST_SHARE 0.1
#define LEAST_SECONDS 0.1
/* Like cores differ in speed, so uneven work needs a little more. */
#define LEAST_UNEVEN_SHARE 0.125

/* The calls in which ranks wait for each other. */
#define WAITING_CALLS "p2p,coll,wait,rma,comm"

struct ledger {
    struct arena *arena;
    const struct world_evidence *world;
    struct diagnosis diagnosis;

    double ranks, length, capacity, useful; /* without a dispatcher */
    double counted;                         /* every rank's time up to its MPI_Finalize */
    const struct node_evidence *busiest;    /* has the rank with the most useful time */
    double second_most_useful, least_useful, least_useful_rank;
    const struct node_evidence *hub; /* has the rank with the most point-to-point bytes, or NULL */

    /* Unclaimed, and NaN in a world that is not judged. */
    double uneven, common;
    double moving; /* the part of common in which some other rank worked */

    /* Set by weigh_cores, and 0 where that was not recorded. */
    double core_delay;   /* how much longer the busiest rank's work took for want of a core */
    double queued_share; /* of its time, for the rank that waited most for a core */
    double asleep;       /* useful time in which a rank needed no core */
};

struct ledger ledger_open(struct arena *arena, const struct world_evidence *world);

/* Whether a cost is worth a finding, by that share of the capacity. */
bool ledger_matters(const struct ledger *ledger, double cost, double share);

/* The common time that ranks spent on a core, which is what MPI's own work can have taken. */
double ledger_common_on_core(const struct ledger *ledger);

/* Adds the finding, and takes its cost out of *pool unless that is NULL. */
void ledger_claim(struct ledger *ledger, double *pool, struct finding finding);

/*
 * If ranks are late in turn, faster than the timeline resolves, then each second of a rank's mean
 * work can hold the run up by this many.
 */
double ledger_turns(const struct ledger *ledger);

/* The rules, in the order in which diagnose_world applies them. */
void weigh_cores(struct ledger *ledger);
void claim_transport(struct ledger *ledger);
void claim_tiny(struct ledger *ledger);
void claim_network(struct ledger *ledger);
void claim_uneven_work(struct ledger *ledger);
void claim_io(struct ledger *ledger);
void claim_hot_spot(struct ledger *ledger);
void claim_cores(struct ledger *ledger);
void note_off_node(struct ledger *ledger, double common);
void claim_rest(struct ledger *ledger);

/* Whether a link had data under way for so long that it may be what the ranks waited for. */
bool network_is_suspect(const struct ledger *ledger);

#include "report/causes/diagnose.h"

#include <string.h>

#include "report/causes/ledger.h"

/* The more direct a rule's evidence, the earlier it claims. */
struct diagnosis diagnose_world(struct arena *arena, const struct world_evidence *world)
{
    struct ledger ledger = ledger_open(arena, world);

    if (world->app && strcmp(world->app, "mpiacct-nettest") == 0) {
        ledger.diagnosis.unjudged = "a network test is meant to spend its time in MPI";
        return ledger.diagnosis;
    }
    const bool judged = !ledger.diagnosis.unjudged;

    if (judged)
        weigh_cores(&ledger);
    const double communication = ledger.common - ledger.moving;
    if (judged)
        claim_transport(&ledger);
    claim_tiny(&ledger);
    if (judged) {
        claim_network(&ledger);
        claim_uneven_work(&ledger);
        claim_io(&ledger);
    }
    claim_hot_spot(&ledger);
    note_off_node(&ledger, communication);
    if (judged) {
        claim_cores(&ledger);
        claim_rest(&ledger);
    }
    return ledger.diagnosis;
}

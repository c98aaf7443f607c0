/* unexplained: lost time that no rule claimed, with what it may be and the run that would tell. */
#include <math.h>

#include "report/causes/ledger.h"
#include "report/text/units.h"

static const double NOTABLE_QUEUEING = 0.1;

static const char *candidates(const struct ledger *ledger)
{
    const bool queued =
        ledger->queued_share >= NOTABLE_QUEUEING || isnan(ledger->diagnosis.cpu_wait);

    return arena_printf(ledger->arena, "%s%s or ranks that are late in turn",
                        ledger->world->nodes.count > 1 ? "the network" : "copying within the node",
                        queued ? ", too few cores," : "");
}

static const char *telling_run(const struct ledger *ledger)
{
    if (isnan(ledger->diagnosis.cpu_wait))
        return "run it again with --monitor, which now records cores and transports";
    if (ledger->queued_share >= NOTABLE_QUEUEING)
        return "run it with a core for each rank (--exclusive --cpu-bind=cores): what remains is "
               "not the cores";
    if (ledger->world->nodes.count > 1)
        return "run the same ranks on fewer nodes: what remains is not the network";
    return "run it with MPI_Barrier before the costliest call: time that moves there is lateness";
}

void claim_rest(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const double cost = ledger->diagnosis.findings.count ? ledger->uneven + ledger->common
                                                         : ledger->capacity - ledger->useful;
    const bool lacks_evidence = isnan(ledger->diagnosis.cpu_wait);

    if (!ledger_matters(ledger, cost, 1 - HEALTHY_EFFICIENCY))
        return;
    ledger_claim(
        ledger, NULL,
        (struct finding){
            .kind = lacks_evidence ? "waiting" : "unexplained",
            .title = lacks_evidence ? "Ranks wait in MPI, and what for was not recorded"
                                    : "Time is lost, and the evidence shows no one cause",
            .evidence = arena_printf(arena, "Of %s, each rank lost about %s. That may be %s.",
                                     format_seconds(ledger->length).text,
                                     format_seconds(cost / ledger->ranks).text, candidates(ledger)),
            .advice = arena_printf(arena, "%s. Then: mpiacct diff %s last", telling_run(ledger),
                                   ledger->world->label),
            .cost = cost,
            .last = true,
            .calls = "all",
        });
}

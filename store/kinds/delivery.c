/* Notes that a node has delivered, and how many bundles its outbox says that it has dropped. */
#include "common/bundle/outbox.h"
#include "common/clock.h"
#include "store/load.h"
#include "store/statement.h"

static int note_delivery(const struct load *load, struct error *err)
{
    const struct bundle *bundle = load->bundle;
    const struct step_facts *step = &bundle->step;
    const struct outbox_section *outbox = bundle_find(bundle, &data_kind_outbox);
    const uint64_t made_ns = step->end_ns == UNKNOWN ? step->start_ns : step->end_ns;

    if (bundle->origin != ORIGIN_SLURM || !step->node)
        return 0;
    return sql_run(load->store, "load/note_delivery.sql",
                   SQL_BIND({ ":cluster", sql_text(bundle->cluster ? bundle->cluster : "") },
                            { ":node", sql_text(step->node) },
                            { ":now", sql_seconds(clock_wall_ns()) },
                            { ":dropped", sql_count(outbox ? outbox->dropped_bundles : 0) },
                            { ":as_of", sql_seconds(made_ns) }),
                   err);
}

const struct store_kind store_kind_delivery = { .load = note_delivery };

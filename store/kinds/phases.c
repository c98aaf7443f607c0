/* Finds a world's serial phases when its last node is loaded, by reading each node's once. */
#include "common/bundle/phases.h"

#include <sys/param.h>

#include "store/connection.h"
#include "store/load.h"

/* Ranks leave MPI_Init together, so starts more intervals apart mean that clocks differ. */
enum { MOST_START_SPREAD = 4 };

struct joining {
    const struct load *load;
    struct phases sum;
    uint64_t last_start_ns; /* of a node, by its own clock */
};

static void add_node(struct joining *joining, const struct phases *phases)
{
    phases_add(&joining->load->bundle->arena, &joining->sum, phases);
    if (phases->points.count)
        joining->last_start_ns =
            MAX(joining->last_start_ns, phases->first * (TIMELINE_BASE_NS << phases->shift));
}

static bool clocks_agree(const struct joining *joining)
{
    const struct phases *sum = &joining->sum;

    return joining->last_start_ns / (TIMELINE_BASE_NS << sum->shift) <=
           sum->first + MOST_START_SPREAD;
}

static int add_bundle(void *context, const struct row *row)
{
    struct joining *joining = context;
    struct bundle bundle;
    struct error damage;

    /* A damaged bundle of another node only leaves the phases unknown. */
    const int status = store_read_bundle(joining->load->store, row_value(row, "bundle")->integer,
                                         SECTION(TAG_PHASES), &bundle, &damage);
    const struct phases_section *section = bundle_find(&bundle, &data_kind_phases);
    if (status == 0 && section)
        EACH (phases, section->worlds)
            if (phases->world == joining->sum.world)
                add_node(joining, phases);
    bundle_free(&bundle);
    return status != 0;
}

static int load_part(const struct load *load, const struct part *part, struct error *err)
{
    const struct value world = sql_integer(part->world);
    struct joining joining = { .load = load, .sum.world = part->ranks->world };

    if (sql_each(load->store, "load/work/bundles_of_whole_world.sql", SQL_BIND({ ":world", world }),
                 add_bundle, &joining, err) != 0)
        return -1;
    if (joining.sum.ranks != part->ranks->world_size || !clocks_agree(&joining))
        return 0;

    const struct serial_phases judged = phases_judge(&joining.sum);
    return sql_run(load->store, "load/work/add_phases.sql",
                   SQL_BIND({ ":world", world }, { ":interval", sql_seconds(judged.interval_ns) },
                            { ":busiest_time", sql_seconds(judged.busiest_ns) },
                            { ":serial_rank", sql_count(judged.rank) },
                            { ":serial_rank_time", sql_seconds(judged.rank_ns) },
                            { ":stretch_start", sql_seconds(judged.stretch_start_ns) },
                            { ":stretch_time", sql_seconds(judged.stretch_ns) },
                            { ":parallel_time", sql_seconds(judged.parallel_ns) }),
                   err);
}

const struct store_kind store_kind_phases = { .data = &data_kind_phases, .load_part = load_part };

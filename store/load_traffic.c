/* Rows for the worlds in a bundle, and for their ranks as a whole. */
#include <sys/param.h>

#include "common/bundle/totals.h"
#include "common/hash.h"
#include "common/operations.h"
#include "common/ranklist.h"
#include "store/load.h"
#include "store/rollup.h"
#include "store/statement.h"
#include "store/step_clock.h"

struct extreme {
    uint64_t value, rank;
    uint64_t second; /* the nearest value of another rank */
};

struct summary {
    struct totals totals;
    uint64_t wall_ns, finalized;
    uint64_t least_paused_ns, most_paused_ns;
    bool threaded;
    struct extreme least_time, busiest;
    const char *caveat;
};

struct value world_key(const struct bundle *bundle, const struct rank_record *rank)
{
    uint64_t key = hash_add_text(rank->world, bundle->cluster);

    key = hash_add(hash_add(key, bundle->uid), bundle->restart);
    /* The parts of a heterogeneous job have different ids and one world. */
    key = hash_add(key, bundle->origin == ORIGIN_SLURM ? 0 : bundle->job_id);
    return sql_integer((int64_t)key);
}

static void note_least(struct extreme *least, uint64_t value, uint32_t rank)
{
    if (value < least->value)
        *least = (struct extreme){ value, rank, least->value };
    else if (value < least->second)
        least->second = value;
}

static void note_most(struct extreme *most, uint64_t value, uint32_t rank)
{
    if (value == UNKNOWN)
        return;
    if (most->value == UNKNOWN || value > most->value)
        *most = (struct extreme){ value, rank, most->value };
    else if (most->second == UNKNOWN || value > most->second)
        most->second = value;
}

static struct summary summarise(const struct part *part)
{
    struct summary summary = { .least_paused_ns = UNKNOWN,
                               .least_time = { UNKNOWN, UNKNOWN, UNKNOWN },
                               .busiest = { UNKNOWN, UNKNOWN, UNKNOWN } };

    for (const struct rank_record *rank = part->ranks; rank < part->ranks + part->count; rank++) {
        struct totals own = { 0 };
        totals_add_rank(&own, rank);
        totals_add(&summary.totals, &own);
        summary.wall_ns = count_add(summary.wall_ns, rank_time_ns(rank));
        summary.least_paused_ns = MIN(summary.least_paused_ns, rank->paused_ns);
        summary.most_paused_ns = MAX(summary.most_paused_ns, rank->paused_ns);
        summary.threaded |= rank->extra_threads > 0;
        summary.finalized += rank->state == RANK_FINALIZED;
        if (!summary.caveat)
            summary.caveat = rank->caveat;

        note_least(&summary.least_time, total(&own, TOTAL_TIME_NS), rank->rank);
        uint64_t bytes = count_add(total(&own, TOTAL_P2P_BYTES), total(&own, TOTAL_P2P_RECV_BYTES));
        note_most(&summary.busiest, bytes, rank->rank);
    }
    return summary;
}

static int find_part(const struct load *load, struct part *part, struct error *err)
{
    struct store *store = load->store;
    const struct rank_record *first = part->ranks;
    struct value key = world_key(load->bundle, first);
    struct value start = sql_seconds(step_clock_rank_start(load, first));

    if (sql_find(
            store, "load/find_world.sql",
            SQL_BIND({ ":key", key }, { ":start_time", start },
                     { ":skew", sql_integer(CLOCK_SKEW_SECONDS) },
                     { ":ranks", sql_count(part->count) },
                     { ":size", sql_integer(first->world_size) },
                     { ":uid", sql_integer(load->bundle->uid) },
                     { ":cluster", sql_text(load->bundle->cluster ? load->bundle->cluster : "") }),
            &part->world, err) != 0)
        return -1;
    if (!part->world && sql_insert(store, "load/add_world.sql",
                                   SQL_BIND({ ":key", key }, { ":start_time", start },
                                            { ":size", sql_integer(first->world_size) }),
                                   &part->world, err) != 0)
        return -1;
    struct value step = sql_integer(load->step), world = sql_integer(part->world);
    if (sql_run(store, "load/add_part.sql", SQL_BIND({ ":step", step }, { ":world", world }),
                err) != 0)
        return -1;
    return sql_find(store, "load/find_part.sql", SQL_BIND({ ":step", step }, { ":world", world }),
                    &part->id, err);
}

static int add_sums(const struct load *load, const struct part *part, const struct summary *summary,
                    struct error *err)
{
    const struct rank_record *first = part->ranks;
    const struct totals *totals = &summary->totals;
    struct value has_rank_0 = sql_integer(first->rank == 0);

    if (sql_run(load->store, "load/add_ranks_to_world.sql",
                SQL_BIND({ ":world", sql_integer(part->world) },
                         { ":ranks", sql_count(part->count) }, { ":has_rank_0", has_rank_0 },
                         { ":app", sql_text(first->app) }, { ":library", sql_text(first->library) },
                         { ":caveat", sql_text(summary->caveat) }),
                err) != 0)
        return -1;
    return sql_run(load->store, "load/add_ranks_to_step.sql",
                   SQL_BIND({ ":step", sql_integer(load->step) },
                            { ":ranks", sql_count(part->count) },
                            { ":ranks_finalized", sql_count(summary->finalized) },
                            { ":app", sql_text(first->app) }, { ":has_rank_0", has_rank_0 },
                            { ":wall_time", sql_seconds(summary->wall_ns) },
                            { ":mpi_time", sql_seconds(total(totals, TOTAL_TIME_NS)) },
                            { ":estimated_time", sql_seconds(total(totals, TOTAL_ESTIMATED_NS)) },
                            { ":p2p_msgs", sql_count(total(totals, TOTAL_P2P_MSGS)) },
                            { ":p2p_bytes", sql_count(total(totals, TOTAL_P2P_BYTES)) },
                            { ":offnode_bytes", sql_count(total(totals, TOTAL_OFFNODE_BYTES)) },
                            { ":coll_calls", sql_count(total(totals, TOTAL_COLL_CALLS)) },
                            { ":coll_bytes", sql_count(total(totals, TOTAL_COLL_BYTES)) },
                            { ":rma_bytes", sql_count(total_rma_bytes(totals)) }),
                   err);
}

static int add_node(const struct load *load, const struct part *part, const struct summary *summary,
                    struct error *err)
{
    struct arena *arena = &load->bundle->arena;
    uint32_t *ranks = arena_alloc(arena, part->count, sizeof *ranks);

    for (size_t i = 0; i < part->count; i++)
        ranks[i] = part->ranks[i].rank;
    return sql_run(
        load->store, "load/add_part_node.sql",
        SQL_BIND({ ":part", sql_integer(part->id) }, { ":bundle", sql_integer(load->bundle_id) },
                 { ":ranks", sql_count(part->count) },
                 { ":rank_list", sql_text(ranklist_format(arena, ranks, part->count)) },
                 { ":wall_time", sql_seconds(summary->wall_ns) },
                 { ":mpi_time", sql_seconds(total(&summary->totals, TOTAL_TIME_NS)) },
                 { ":least_mpi_time", sql_seconds(summary->least_time.value) },
                 { ":least_mpi_rank", sql_count(summary->least_time.rank) },
                 { ":p2p_sent_bytes", sql_count(total(&summary->totals, TOTAL_P2P_BYTES)) },
                 { ":p2p_recv_bytes", sql_count(total(&summary->totals, TOTAL_P2P_RECV_BYTES)) },
                 { ":busiest_bytes", sql_count(summary->busiest.value) },
                 { ":busiest_rank", sql_count(summary->busiest.rank) },
                 { ":second_mpi_time", sql_seconds(summary->least_time.second) },
                 { ":second_busiest_bytes", sql_count(summary->busiest.second) },
                 { ":threaded", sql_integer(summary->threaded) },
                 { ":least_paused", sql_seconds(summary->least_paused_ns) },
                 { ":most_paused", sql_seconds(summary->most_paused_ns) }),
        err);
}

/* UNKNOWN if no rank that is in op says how long it has been. */
static uint64_t longest_stuck_ns(const struct part *part, uint32_t op)
{
    uint64_t longest = UNKNOWN;

    for (const struct rank_record *rank = part->ranks; rank < part->ranks + part->count; rank++)
        EACH (call, rank->stuck.calls)
            if (call->op == op && call->stuck_ns != UNKNOWN)
                longest = longest == UNKNOWN ? call->stuck_ns : MAX(longest, call->stuck_ns);
    return longest;
}

static int add_stops(const struct load *load, const struct part *part, struct error *err)
{
    struct arena *arena = &load->bundle->arena;
    struct ranklist stopped[OPERATION_LIMIT] = { 0 };

    for (const struct rank_record *rank = part->ranks; rank < part->ranks + part->count; rank++) {
        uint32_t op = rank->state == RANK_IN_CALL ? rank->last_op : OP_NONE;
        if (rank->state != RANK_FINALIZED)
            *LIST_ADD(arena, &stopped[op].ranks) = rank->rank;
    }
    for (int op = 0; op < OPERATION_LIMIT; op++) {
        size_t count = stopped[op].ranks.count;
        if (count > 0 &&
            sql_run(
                load->store, "load/add_part_stop.sql",
                SQL_BIND({ ":part", sql_integer(part->id) },
                         { ":bundle", sql_integer(load->bundle_id) }, { ":op", sql_integer(op) },
                         { ":ranks", sql_count(count) },
                         { ":rank_list",
                           sql_text(ranklist_format(arena, stopped[op].ranks.items, count)) },
                         { ":longest_stuck", sql_seconds(longest_stuck_ns(part, (uint32_t)op)) }),
                err) != 0)
            return -1;
    }
    return 0;
}

struct jobs {
    struct arena *arena;
    LIST(int64_t) ids;
};

static int take_job(void *context, const struct row *row)
{
    struct jobs *jobs = context;

    *LIST_ADD(jobs->arena, &jobs->ids) = row_value(row, "job")->integer;
    return 0;
}

/* A world's last node changes what is known of every job that has a part in it. */
static int touch_other_jobs(const struct load *load, const struct part *part, struct error *err)
{
    struct jobs others = { .arena = &load->bundle->arena };

    if (sql_each(
            load->store, "load/other_jobs.sql",
            SQL_BIND({ ":world", sql_integer(part->world) }, { ":step", sql_integer(load->step) }),
            take_job, &others, err) != 0)
        return -1;
    EACH (job, others.ids)
        if (touch_job(load->store, *job, UNKNOWN, UNKNOWN, err) != 0)
            return -1;
    return 0;
}

int load_traffic(const struct load *load, struct error *err)
{
    const struct bundle *bundle = load->bundle;

    for (size_t first = 0; first < bundle->ranks.count;) {
        struct part part = { .ranks = &bundle->ranks.items[first] };
        part.count = bundle_world_ranks(bundle, part.ranks);
        struct summary summary = summarise(&part);
        if (find_part(load, &part, err) != 0 || add_sums(load, &part, &summary, err) != 0 ||
            add_node(load, &part, &summary, err) != 0 || add_stops(load, &part, err) != 0 ||
            load_comms(load, &part, err) != 0 || load_siblings(load, &part, err) != 0 ||
            load_kinds_of_part(load, &part, err) != 0 || touch_other_jobs(load, &part, err) != 0)
            return -1;
        first += part.count;
    }
    return 0;
}

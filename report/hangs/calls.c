#include "report/hangs/calls.h"

#include "report/hangs/companies.h"
#include "report/sites/last.h"

struct loading {
    struct arena *arena;
    struct held_worlds *worlds;
    int64_t thread; /* of the last row */
};

static int64_t integer(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_INTEGER ? value->integer : -1;
}

static const char *copy_text(struct arena *arena, const struct row *row, const char *name)
{
    const char *text = row_text(row, name);

    return text ? arena_printf(arena, "%s", text) : NULL;
}

static struct held_world *world_of(struct loading *loading, const struct row *row)
{
    struct held_worlds *worlds = loading->worlds;

    if (!worlds->count || worlds->items[worlds->count - 1].id != integer(row, "world")) {
        struct rows kept = { 0 };
        rows_add(loading->arena, &kept, row);
        *LIST_ADD(loading->arena, worlds) = (struct held_world){
            integer(row, "world"),
            integer(row, "number"),
            (uint32_t)integer(row, "size"),
            kept.items,
        };
    }
    return &worlds->items[worlds->count - 1];
}

static struct held_call *call_of(struct loading *loading, const struct row *row)
{
    struct held_world *world = world_of(loading, row);
    const uint32_t rank = (uint32_t)integer(row, "rank");

    if (!world->calls.count || world->calls.items[world->calls.count - 1].rank != rank ||
        loading->thread != integer(row, "thread"))
        *LIST_ADD(loading->arena, &world->calls) = (struct held_call){
            .rank = rank,
            .op = (uint32_t)integer(row, "op"),
            .has_free_thread = integer(row, "has_free_thread") > 0,
            .stuck = row_number(row, "stuck"),
            .usual = row_number(row, "usual"),
            .until = row_number(row, "until"),
            .op_name = copy_text(loading->arena, row, "op_name"),
            .comm_name = copy_text(loading->arena, row, "comm_name"),
        };
    loading->thread = integer(row, "thread");
    return &world->calls.items[world->calls.count - 1];
}

/* A null becomes WILDCARD or UNKNOWN, which are both -1. */
static int add_wait(void *context, const struct row *row)
{
    struct loading *loading = context;
    struct held_call *held = call_of(loading, row);
    const struct wait_record record = {
        .kind = (uint32_t)integer(row, "kind"),
        .op = (uint32_t)integer(row, "wait_op"),
        .comm = (uint64_t)integer(row, "wait_comm"),
        .peer = (uint32_t)integer(row, "peer"),
        .tag = (uint32_t)integer(row, "tag"),
        .ordinal = (uint64_t)integer(row, "ordinal"),
        .most_bytes = (uint64_t)integer(row, "most_bytes"),
    };

    if (record.kind == WAIT_POSTED_RECEIVE || record.kind == WAIT_POSTED_SEND)
        *LIST_ADD(loading->arena, &held->posted) = record;
    else
        *LIST_ADD(loading->arena, &held->waits) = (struct held_wait){
            .record = record,
            .comm_name = copy_text(loading->arena, row, "wait_comm_name"),
            .synchronising = integer(row, "synchronising") > 0,
        };
    return 0;
}

/* Only a rank's first call has one. */
static int add_sites(struct call *call, struct held_worlds *worlds)
{
    struct last_sites sites;
    const int status = last_sites_load(call, &sites);

    if (status)
        return status;
    EACH (world, *worlds)
        EACH (held, world->calls)
            if (held == held_first(world, held->rank))
                held->site = last_site(&sites, (uint32_t)world->number, held->rank);
    return 0;
}

/* A rank that did not finalize makes its job partial. "findings" loads no overview. */
bool hangs_are_ruled_out(const struct call *call)
{
    return call->overview.jobs.count && !call->overview.partial && !call->overview.live;
}

int held_load(struct call *call, double least_seconds, struct held_worlds *worlds)
{
    struct loading loading = { &call->arena, worlds, 0 };

    if (hangs_are_ruled_out(call))
        return 0;
    if (least_seconds > 0)
        json_object_set_new(call->parameters, "least_stuck", json_real(least_seconds));
    int status = call_query(call, "hangs/calls", add_wait, &loading);
    if (!status && worlds->count)
        status = companies_find(call, worlds);
    if (!status && worlds->count)
        status = add_sites(call, worlds);
    json_object_del(call->parameters, "least_stuck");
    return status;
}

bool held_any_stuck(const struct held_worlds *worlds)
{
    EACH (world, *worlds)
        EACH (held, world->calls)
            if (held->stuck >= STUCK_SECONDS)
                return true;
    return false;
}

struct held_call *held_first(const struct held_world *world, uint32_t rank)
{
    struct held_call *held =
        bsearch(&rank, world->calls.items, world->calls.count, sizeof *held, compare_ranks);

    while (held && held > world->calls.items && held[-1].rank == rank)
        held--;
    return held;
}

struct held_call *held_next(const struct held_world *world, struct held_call *held)
{
    const bool is_last = held + 1 == world->calls.items + world->calls.count;

    return is_last || held[1].rank != held->rank ? NULL : held + 1;
}

static bool is_message(const struct held_wait *wait)
{
    return wait->record.kind == WAIT_RECEIVE || wait->record.kind == WAIT_SEND;
}

const char *held_set_text(struct arena *arena, struct ranklist *set)
{
    uint32_t *values = set->ranks.items;
    size_t distinct = 0;

    LIST_SORT(&set->ranks, compare_ranks);
    EACH (value, set->ranks)
        if (distinct == 0 || *value != values[distinct - 1])
            values[distinct++] = *value;
    if (distinct == 0)
        return NULL;
    return values[distinct - 1] == WILDCARD ? "any" : ranklist_format(arena, values, distinct);
}

const char *held_peers_text(struct arena *arena, const struct held_call *held)
{
    struct ranklist peers = { 0 };

    EACH (wait, held->waits) {
        if (is_message(wait)) {
            *LIST_ADD(arena, &peers.ranks) = wait->record.peer;
        } else if (wait->record.kind == WAIT_COLLECTIVE && wait->company) {
            if (held->waits.count == 1)
                return wait->company->text;
            EACH (rank, wait->company->list.ranks)
                *LIST_ADD(arena, &peers.ranks) = *rank;
        }
    }
    return held_set_text(arena, &peers);
}

const char *held_tags_text(struct arena *arena, const struct held_call *held)
{
    struct ranklist tags = { 0 };

    EACH (wait, held->waits)
        if (is_message(wait))
            *LIST_ADD(arena, &tags.ranks) = wait->record.tag;
    return held_set_text(arena, &tags);
}

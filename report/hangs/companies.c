#include "report/hangs/companies.h"

#include "common/operations.h"

/* Ranks that are all at different collectives would make the work grow with their square. */
enum { MOST_COMPANIES_PER_COMM = 64 };

struct member {
    uint32_t rank;
    bool knows_entered;
    LIST(struct entered_count) entered;
};

struct meeting {
    uint32_t kind, op;
    uint64_t ordinal;
    struct company *company;
};

struct comm {
    int64_t world;
    uint64_t id;
    uint64_t size;               /* UNKNOWN for an intercommunicator */
    LIST(struct member) members; /* those that were recorded, in rising order */
    LIST(struct meeting) meetings;
};

struct comms {
    struct arena *arena;
    LIST(struct comm) list;
};

static int by_world_and_id(const void *left_item, const void *right_item)
{
    const struct comm *left = left_item, *right = right_item;

    return left->world != right->world ? COMPARE(left->world, right->world)
                                       : COMPARE(left->id, right->id);
}

static uint64_t count_in(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_INTEGER ? (uint64_t)value->integer : UNKNOWN;
}

static int add_member(void *context, const struct row *row)
{
    struct comms *comms = context;
    const struct comm wanted = { row_value(row, "world")->integer, count_in(row, "comm"),
                                 count_in(row, "size") };

    if (!comms->list.count || by_world_and_id(&wanted, &comms->list.items[comms->list.count - 1]))
        *LIST_ADD(comms->arena, &comms->list) = wanted;

    struct comm *comm = &comms->list.items[comms->list.count - 1];
    const uint32_t op = (uint32_t)count_in(row, "op");
    const uint32_t rank = (uint32_t)count_in(row, "rank");
    if (op == OP_NONE)
        *LIST_ADD(comms->arena, &comm->members) =
            (struct member){ rank, count_in(row, "entered") != UNKNOWN };
    else if (comm->members.count && comm->members.items[comm->members.count - 1].rank == rank)
        *LIST_ADD(comms->arena, &comm->members.items[comm->members.count - 1].entered) =
            (struct entered_count){ comm->id, op, count_in(row, "entered") };
    return 0;
}

static bool has_come(const struct member *member, const struct wait_record *wait)
{
    EACH (entered, member->entered)
        if (entered->op == wait->op)
            return entered->count >= wait->ordinal;
    return false;
}

static struct company *gather(struct arena *arena, const struct comm *comm,
                              const struct held_wait *wait)
{
    struct company *company = arena_alloc(arena, 1, sizeof *company);
    const bool is_collective = wait->record.kind == WAIT_COLLECTIVE;

    company->all_needed = is_collective && wait->synchronising && comm->size != UNKNOWN;
    company->is_whole = comm->members.count >= comm->size;
    EACH (member, comm->members) {
        if (is_collective && !member->knows_entered)
            company->is_whole = false;
        else if (!is_collective || !has_come(member, &wait->record))
            *LIST_ADD(arena, &company->list.ranks) = member->rank;
    }
    if (company->list.ranks.count)
        company->text =
            ranklist_format(arena, company->list.ranks.items, company->list.ranks.count);
    return company;
}

static struct company *company_of(struct comms *comms, const struct held_world *world,
                                  const struct held_wait *wait)
{
    const struct wait_record *record = &wait->record;
    const struct comm wanted = { world->id, record->comm };
    struct comm *comm =
        bsearch(&wanted, comms->list.items, comms->list.count, sizeof wanted, by_world_and_id);

    if (!comm)
        return NULL;
    EACH (meeting, comm->meetings)
        if (meeting->kind == record->kind && meeting->op == record->op &&
            meeting->ordinal == record->ordinal)
            return meeting->company;
    if (comm->meetings.count == MOST_COMPANIES_PER_COMM)
        return NULL;

    struct company *company = gather(comms->arena, comm, wait);
    *LIST_ADD(comms->arena, &comm->meetings) =
        (struct meeting){ record->kind, record->op, record->ordinal, company };
    return company;
}

int companies_find(struct call *call, struct held_worlds *worlds)
{
    struct comms comms = { .arena = &call->arena };
    int status = call_query(call, "hangs/members", add_member, &comms);

    if (status || !comms.list.count)
        return status;
    LIST_SORT(&comms.list, by_world_and_id);
    EACH (world, *worlds)
        EACH (held, world->calls)
            EACH (wait, held->waits)
                if (wait->record.kind != WAIT_UNKNOWN && wait->record.peer == WILDCARD)
                    wait->company = company_of(&comms, world, wait);
    return 0;
}

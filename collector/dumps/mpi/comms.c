/* A dump's communicators: their names and members, and their counters summed over threads. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "collector/dumps/mpi/records.h"
#include "common/operations.h"

enum { LONGEST_PARENT_NAME = 80, RUN_TEXT_BYTES = sizeof "16777216-16777216:16777216," };

static const char *members_text(struct arena *arena, const struct dump_members *members)
{
    char *text = arena_alloc(arena, members->count + 1, RUN_TEXT_BYTES), *end = text;

    for (const struct dump_run *run = members->runs; run < members->runs + members->count; run++) {
        end += sprintf(end, "%s%u", end > text ? "," : "", run->first);
        if (run->count > 1)
            end += sprintf(end, "-%u", run->first + (run->count - 1) * run->stride);
        if (run->count > 1 && run->stride > 1)
            end += sprintf(end, ":%u", run->stride);
    }
    return text;
}

/* "world/split#2" is the second communicator that the world's ranks made from it together. */
static const char *origin_name(struct arena *arena, const struct dump_comm *comm,
                               const char *parent)
{
    const char *verb = operations[comm->origin].name;

    if (operations[comm->origin].class != CLASS_COMM)
        return "(unknown origin)";
    verb += strlen(strncmp(verb, "MPI_Comm_", strlen("MPI_Comm_")) == 0 ? "MPI_Comm_" : "MPI_");
    if (parent && strcmp(parent, "MPI_COMM_WORLD") == 0)
        parent = "world";
    else if (parent && strcmp(parent, "MPI_COMM_SELF") == 0)
        parent = "self";
    else if (parent && strlen(parent) > LONGEST_PARENT_NAME && strchr(parent + 4, '/'))
        parent = arena_printf(arena, "...%s", strchr(parent + 4, '/'));
    return arena_printf(arena, "%s%s%c%s#%u%s", parent ? parent : "", parent ? "/" : "",
                        tolower(*verb), verb + 1, comm->ordinal, comm->instances > 1 ? "*" : "");
}

static const char *name_of(struct arena *arena, const struct dump_comm *comm, const char *parent)
{
    if (comm->kind == DUMP_OVERFLOW)
        return "(overflow)";
    if (comm->kind == DUMP_NO_COMM)
        return "(none)";
    if (*comm->name)
        return arena_text(arena, comm->name, sizeof comm->name);
    return origin_name(arena, comm, parent);
}

static void describe_comms(struct arena *arena, struct rank_record *rank,
                           const struct dump_records *records)
{
    static const uint32_t kinds[DUMP_COMM_KINDS] = { COMM_INTRA, COMM_INTER, COMM_OVERFLOW,
                                                     COMM_NONE };
    const char **texts = arena_alloc(arena, records->members.count + 1, sizeof *texts);

    for (size_t i = 0; i < records->members.count; i++)
        texts[i] = members_text(arena, records->members.items[i]);
    EACH (item, records->comms) {
        const struct dump_comm *comm = *item;
        const ptrdiff_t parent = dump_find_comm(records, comm->parent);
        const ptrdiff_t members = dump_find_members(records, comm->members);
        const char *name = name_of(arena, comm, parent < 0 ? NULL : rank->comms.items[parent].name);
        *LIST_ADD(arena, &rank->comms) = (struct comm_record){
            .id = comm->id,
            .kind = kinds[comm->kind],
            .measured = dump_measured(records->header),
            .name = name,
            .named = comm->named && *comm->name,
            .size = comm->size,
            .members = members < 0 ? NULL : texts[members],
            .instances = dump_count(comm->instances),
        };
    }
}

/* Of a part that was not selected only the time is kept, so that time in MPI is still whole. */
static uint32_t shown_as(uint32_t op, uint32_t measured)
{
    const struct operation *operation = &operations[op];

    if (operation->class == CLASS_P2P && !(measured & MEASURED_P2P))
        return OP_ANY_P2P;
    if (operation->class == CLASS_RMA && !(measured & MEASURED_RMA))
        return OP_ANY_RMA;
    if (operation->class == CLASS_COLL && !(measured & MEASURED_COLL))
        return OP_ANY_O2A + (operation->pattern - PATTERN_O2A);
    return op;
}

struct op_record *dump_op_record(struct arena *arena, struct comm_record *comm, uint32_t op)
{
    const uint32_t shown = shown_as(op, comm->measured);

    EACH (record, comm->ops)
        if (record->op == shown)
            return record;

    struct op_record *record = LIST_ADD(arena, &comm->ops);
    record->op = shown;
    if (shown != op) {
        record->transfers = record->rooted = UNKNOWN;
        record->sent_bytes = record->recv_bytes = record->logical_bytes = UNKNOWN;
    }
    return record;
}

static void add_size(struct arena *arena, struct op_record *record, uint32_t bin, uint64_t count)
{
    record->transfers = count_add(record->transfers, count);
    EACH (size, record->sizes) {
        if (size->bin == bin) {
            size->count = count_add(size->count, count);
            return;
        }
    }
    *LIST_ADD(arena, &record->sizes) = (struct size_count){ bin, dump_count(count) };
}

static bool is_unused(const struct dump_op *op)
{
    uint64_t any = op->calls | op->time_ns | op->recv_bytes | op->recv_unknown;

    for (int bin = 0; bin < DUMP_SIZE_BINS; bin++)
        any |= op->sizes[bin];
    return any == 0;
}

static bool arrivals_are_known(const struct dump_op *op, const struct dump_header *header)
{
    static const uint32_t by_request[] = { OP_Irecv,      OP_Imrecv,    OP_Recv_init,
                                           OP_Precv_init, OP_Isendrecv, OP_Isendrecv_replace };

    if (op->recv_unknown || !(header->flags & DUMP_ARRIVALS_UNKNOWN))
        return !op->recv_unknown;
    for (size_t i = 0; i < LENGTH(by_request); i++)
        if (op->op == by_request[i])
            return false;
    return !strstr(operations[op->op].name, "_iread");
}

static void add_op(struct arena *arena, struct comm_record *comm, const struct dump_op *op,
                   const struct dump_header *header)
{
    const uint32_t version = header->version;
    const bool recv_unknown = !arrivals_are_known(op, header);
    struct op_record *sum = dump_op_record(arena, comm, op->op);
    const bool is_io = operations[op->op].class == CLASS_IO;
    const bool knows_io = version > 1 && !(is_io && recv_unknown);

    sum->calls = count_add(sum->calls, op->calls);
    sum->time_ns = count_add(sum->time_ns, op->time_ns);
    sum->time_estimated |= op->estimated || op->timed_calls < op->calls;
    sum->longest_ns = MAX(sum->longest_ns, version > 1 ? dump_count(op->longest_ns) : UNKNOWN);
    sum->read_bytes = count_add(sum->read_bytes, knows_io ? op->read_bytes : UNKNOWN);
    sum->written_bytes = count_add(sum->written_bytes, knows_io ? op->written_bytes : UNKNOWN);
    if (sum->op != op->op)
        return;
    sum->rooted = count_add(sum->rooted, op->rooted);
    sum->sent_bytes = count_add(sum->sent_bytes, op->sent_bytes);
    sum->recv_bytes = count_add(sum->recv_bytes, recv_unknown && !is_io ? UNKNOWN : op->recv_bytes);
    sum->logical_bytes = count_add(sum->logical_bytes, op->logical_bytes);
    for (uint32_t bin = 0; bin < DUMP_SIZE_BINS; bin++)
        if (op->sizes[bin])
            add_size(arena, sum, bin, op->sizes[bin]);
}

static void add_peer(struct arena *arena, struct comm_record *comm, const struct dump_peer *peer)
{
    static const uint32_t kinds[DUMP_PEER_KINDS] = { PEER_P2P, PEER_RMA_PUT, PEER_RMA_GET };
    const uint32_t needed = peer->kind == DUMP_PEER_P2P ? MEASURED_P2P : MEASURED_RMA;

    _Static_assert(DUMP_PEER_OTHER == PEER_OTHER, "a rank is copied as it is");
    if (comm->measured & needed && peer->messages > 0)
        *LIST_ADD(arena, &comm->peers) =
            (struct peer_record){ peer->rank, kinds[peer->kind], dump_count(peer->messages),
                                  dump_count(peer->bytes) };
}

void dump_add_comms(struct arena *arena, struct rank_record *rank,
                    const struct dump_records *records)
{
    describe_comms(arena, rank, records);
    EACH (op, records->ops)
        if (!is_unused(*op))
            add_op(arena, &rank->comms.items[dump_find_comm(records, (*op)->comm)], *op,
                   records->header);
    EACH (peer, records->peers) {
        const ptrdiff_t comm = dump_find_comm(records, (*peer)->comm);
        if (comm >= 0)
            add_peer(arena, &rank->comms.items[comm], *peer);
    }
}

/* One that is unused here may be used on another node, which may need its name or members. */
void dump_drop_unused_comms(struct rank_record *rank)
{
    size_t kept = 0;

    EACH (comm, rank->comms)
        if (comm->ops.count > 0 || comm->peers.count > 0 || comm->size > 1)
            rank->comms.items[kept++] = *comm;
    rank->comms.count = kept;
}

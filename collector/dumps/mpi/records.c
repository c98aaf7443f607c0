#include "collector/dumps/mpi/records.h"

#include <string.h>

#include "common/dump/seal.h"
#include "common/launch.h"
#include "common/operations.h"

static int check_header(const struct dump_header *header, struct error *err)
{
    if (memcmp(header->magic, DUMP_MAGIC, sizeof header->magic) != 0)
        return fail(err, "it is not a dump of the probe");
    if (header->version == 0 || header->version > DUMP_VERSION)
        return fail(err, "it has format %u, and this release reads up to format %d",
                    header->version, DUMP_VERSION);
    if (header->state >= DUMP_STATES || header->world_size > MAX_WORLD_SIZE ||
        (header->world_size > 0 && header->rank >= header->world_size) ||
        header->used < sizeof *header || header->used % DUMP_ALIGNMENT != 0 ||
        header->start_ns > COUNT_MAX)
        return fail(err, "its header is damaged");
    return 0;
}

static bool members_are_valid(const struct dump_members *members, uint32_t world_size)
{
    uint64_t next = 0;

    if (members->count > (members->record.size - sizeof *members) / sizeof *members->runs)
        return false;
    for (const struct dump_run *run = members->runs; run < members->runs + members->count; run++) {
        if (run->count == 0 || run->stride == 0 || run->first < next)
            return false;
        next = run->first + (uint64_t)(run->count - 1) * run->stride + 1;
    }
    return next <= world_size;
}

static bool add_peers(struct dump_records *records, const struct dump_peers *block)
{
    for (const struct dump_peer *peer = block->peers; peer < block->peers + LENGTH(block->peers);
         peer++) {
        if (!peer->comm)
            continue;
        if (peer->kind >= DUMP_PEER_KINDS ||
            (peer->rank >= records->header->world_size && peer->rank != DUMP_PEER_OTHER))
            return false;
        *LIST_ADD(&records->arena, &records->peers) = peer;
    }
    return true;
}

/* Only a rank that did not finalize can be waiting for a request. */
static bool add_handles(struct dump_records *records, const struct dump_handles *block)
{
    if (block->record.size < sizeof *block)
        return false;
    for (size_t i = 0; i < LENGTH(block->handles); i++)
        if (block->handles[i].key && records->header->state == DUMP_RUNNING)
            *LIST_ADD(&records->arena, &records->handles) = &block->handles[i];
    return true;
}

static bool add_record(struct dump_records *records, const struct dump_record *record)
{
    const struct dump_members *members = (const void *)record;
    const struct dump_comm *comm = (const void *)record;
    const struct dump_op *op = (const void *)record;
    const struct dump_thread *thread = (const void *)record;

    switch (record->type) {
    case DUMP_MEMBERS:
        *LIST_ADD(&records->arena, &records->members) = members;
        return members_are_valid(members, records->header->world_size);
    case DUMP_COMM:
        *LIST_ADD(&records->arena, &records->comms) = comm;
        return record->size >= sizeof *comm && comm->kind < DUMP_COMM_KINDS &&
               comm->origin < OPERATION_COUNT;
    case DUMP_OP:
        *LIST_ADD(&records->arena, &records->ops) = op;
        return record->size >= sizeof *op && op->op < OPERATION_COUNT && op->op > OP_Abort;
    case DUMP_PEERS:
        return record->size >= sizeof(struct dump_peers) &&
               add_peers(records, (const void *)record);
    case DUMP_THREAD:
        *LIST_ADD(&records->arena, &records->threads) = thread;
        return record->size >= offsetof(struct dump_thread, current) &&
               thread->count <= DUMP_POINTS && (thread->call & ~DUMP_IN_CALL) < OPERATION_COUNT;
    case DUMP_HANDLES:
        return add_handles(records, (const void *)record);
    case DUMP_REGION:
        *LIST_ADD(&records->arena, &records->regions) = (const void *)record;
        return record->size >= sizeof(struct dump_region);
    default:
        return record->type != 0;
    }
}

static int by_address(const void *wanted, const void *item)
{
    return COMPARE((uintptr_t)wanted, (uintptr_t) * (const void *const *)item);
}

static ptrdiff_t find(const struct dump_records *records, const void *list, size_t count,
                      uint32_t offset)
{
    if (count == 0 || offset >= records->header->used)
        return -1;

    const void *const *found =
        bsearch((const char *)records->header + offset, list, count, sizeof(void *), by_address);
    return found ? found - (const void *const *)list : -1;
}

ptrdiff_t dump_find_comm(const struct dump_records *records, uint32_t offset)
{
    return find(records, records->comms.items, records->comms.count, offset);
}

ptrdiff_t dump_find_members(const struct dump_records *records, uint32_t offset)
{
    return find(records, records->members.items, records->members.count, offset);
}

ptrdiff_t dump_find_thread(const struct dump_records *records, uint32_t offset)
{
    return find(records, records->threads.items, records->threads.count, offset);
}

static int by_key(const void *left, const void *right)
{
    return COMPARE((*(const struct dump_handle *const *)left)->key,
                   (*(const struct dump_handle *const *)right)->key);
}

const struct dump_handle *dump_find_handle(const struct dump_records *records, uint64_t key)
{
    const struct dump_handle *wanted = &(struct dump_handle){ .key = key };

    if (records->handles.count == 0)
        return NULL;

    const struct dump_handle *const *found =
        bsearch(&wanted, records->handles.items, records->handles.count, sizeof(void *), by_key);
    return found ? *found : NULL;
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static bool ids_are_distinct(struct dump_records *records)
{
    LIST(uint64_t) ids = { 0 };

    EACH (comm, records->comms)
        *LIST_ADD(&records->arena, &ids) = (*comm)->id;
    LIST_SORT(&ids, by_value);
    for (size_t i = 1; i < ids.count; i++)
        if (ids.items[i] == ids.items[i - 1])
            return false;
    return true;
}

/* A running rank's dump can refer to records that came after its header was copied. */
static bool references_are_valid(const struct dump_records *records)
{
    const uint32_t used = records->header->used;

    for (size_t i = 0; i < records->comms.count; i++) {
        const struct dump_comm *comm = records->comms.items[i];
        if (comm->parent && (size_t)dump_find_comm(records, comm->parent) >= i)
            return false;
        if (comm->members && comm->members < used && dump_find_members(records, comm->members) < 0)
            return false;
    }
    EACH (op, records->ops)
        if (dump_find_comm(records, (*op)->comm) < 0)
            return false;
    EACH (peer, records->peers)
        if ((*peer)->comm < used && dump_find_comm(records, (*peer)->comm) < 0)
            return false;
    return true;
}

int dump_records_read(struct dump_records *records, struct bytes file, struct error *err)
{
    const struct dump_header *header = file.data;
    const char *start = file.data;

    *records = (struct dump_records){ .header = header };
    if (file.size < sizeof *header)
        return fail(err, "it is cut short");
    if (check_header(header, err) != 0)
        return -1;
    if (header->used > file.size)
        return fail(err, "it is cut short");

    for (uint32_t offset = sizeof *header; offset < header->used;) {
        const struct dump_record *record = (const void *)(start + offset);
        if (record->size == 0 || record->size % DUMP_ALIGNMENT != 0 ||
            record->size > header->used - offset || !add_record(records, record))
            return fail(err, "its record at byte %u is damaged", offset);
        offset += record->size;
    }
    if (!references_are_valid(records) || !ids_are_distinct(records))
        return fail(err, "its records do not fit together");
    /* Version 1 has zeros there. */
    if (header->state == DUMP_FINALIZED && header->seal && header->seal != dump_seal(header))
        return fail(err, "something changed it after MPI_Finalize");
    if (records->handles.count > 0)
        qsort(records->handles.items, records->handles.count, sizeof(void *), by_key);
    return 0;
}

uint32_t dump_measured(const struct dump_header *header)
{
    const uint32_t traffic = (header->parts & MONITOR_P2P ? MEASURED_P2P : 0) |
                             (header->parts & MONITOR_COLL ? MEASURED_COLL : 0) |
                             (header->parts & MONITOR_RMA ? MEASURED_RMA : 0);

    return traffic ? traffic | MEASURED_TIME : 0;
}

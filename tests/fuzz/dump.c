/*
 * The input is tried as a rank's dump, and as a list of edits to a valid one. A dump that is
 * accepted must also load and be shown, or one process could cost a node all of its data.
 */
#include "common/dump/mpi.h"

#include <stdlib.h>
#include <string.h>

#include "common/dump/regions.h"
#include "common/launch.h"
#include "common/operations.h"
#include "tests/support/dump_fuzz.h"

extern const struct dump_kind dump_kind_mpi;

static void *append(struct dump_header *header, enum dump_type type, size_t size, uint32_t *offset)
{
    struct dump_record *record = (void *)((char *)header + header->used);

    *record =
        (struct dump_record){ type, (uint32_t)((size + DUMP_ALIGNMENT - 1) & -DUMP_ALIGNMENT) };
    *offset = header->used;
    header->used += record->size;
    return record;
}

static void add_comm(struct dump_header *header, uint32_t parent, uint32_t *comm_offset)
{
    uint32_t members_offset, unused;
    struct dump_members *members = append(header, DUMP_MEMBERS, DUMP_ALIGNMENT, &members_offset);
    struct dump_comm *comm = append(header, DUMP_COMM, sizeof *comm, comm_offset);
    struct dump_op *op = append(header, DUMP_OP, sizeof *op, &unused);
    struct dump_peers *peers = append(header, DUMP_PEERS, sizeof *peers, &unused);

    members->count = 1;
    members->runs[0] = (struct dump_run){ 0, 4, 1 };
    *comm = (struct dump_comm){ comm->record, .id = *comm_offset,        .instances = 1,
                                .size = 4,    .members = members_offset, .parent = parent,
                                .name = "c" };
    *op = (struct dump_op){ op->record, *comm_offset, OP_Send, .calls = 2, .sent_bytes = 16 };
    op->sizes[4] = 2;
    peers->peers[0] = (struct dump_peer){ *comm_offset, 2, .messages = 2, .bytes = 16 };
}

/* The thread has waited for a second, inside a region. */
static void add_wait(struct dump_header *header, struct dump_thread *thread, uint32_t comm)
{
    const uint32_t thread_offset = (uint32_t)((char *)thread - (char *)header);
    uint32_t unused;
    struct dump_handles *handles = append(header, DUMP_HANDLES, sizeof *handles, &unused);
    struct dump_region *region = append(header, DUMP_REGION, sizeof *region, &unused);

    header->alive_ns = 1000000000;
    thread->call = OP_Waitall | DUMP_IN_CALL;
    thread->current = (struct dump_current){ .waits = DUMP_WAITS_REQUESTS,
                                             .request_count = 2,
                                             .request_bytes = 8,
                                             .requests.wide = { 1, 2 } };
    handles->handles[0] =
        (struct dump_handle){ dump_request_key(1), comm, OP_Send, DUMP_HANDLE_SEND };
    handles->handles[1] = (struct dump_handle){ dump_request_key(2), comm, OP_Ibarrier,
                                                DUMP_HANDLE_COLLECTIVE, .partner.tag = 1 };
    *region =
        (struct dump_region){ region->record, thread_offset, .calls = 1, .depth = 1, .name = "r" };
}

static void make_valid(struct dump_header *header)
{
    uint32_t world, unused;

    *header = (struct dump_header){ .version = DUMP_VERSION,
                                    .used = sizeof *header,
                                    .parts = MONITOR_DEFAULT,
                                    .world_size = 4,
                                    .rank = 1 };
    memcpy(header->magic, DUMP_MAGIC, sizeof header->magic);
    add_comm(header, 0, &world);
    add_comm(header, world, &unused);
    struct dump_thread *thread = append(header, DUMP_THREAD, sizeof *thread, &unused);
    thread->count = 3;
    add_wait(header, thread, world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const queries[] = { "list",        "comms",         "ops",      "peers",
                                           "sizes",       "ranks",         "timeline", "regions",
                                           "hangs/calls", "hangs/members", NULL };
    enum { ROOM = 32 << 10 };
    struct dump_header *dump = calloc(1, ROOM);

    try_dump(&dump_kind_mpi, (struct bytes){ data, size }, queries);
    make_valid(dump);

    const size_t used = dump->used;
    if (size == 0 && !try_dump(&dump_kind_mpi, (struct bytes){ dump, used }, queries))
        abort();
    edit_dump(dump, used, (struct bytes){ data, size });
    try_dump(&dump_kind_mpi, (struct bytes){ dump, used }, queries);
    free(dump);
    return 0;
}

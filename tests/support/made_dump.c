#include "tests/support/made_dump.h"

#include <stdio.h>

#include "common/dump/seal.h"
#include "common/files.h"
#include "common/launch.h"
#include "common/operations.h"
#include "tests/support/unit.h"

enum { MESSAGE_BIN = 7, REDUCED_BIN = 4, LIFE_NS = 1000000000, OP_NS = 1000 };

static size_t aligned(size_t size)
{
    return (size + DUMP_ALIGNMENT - 1) / DUMP_ALIGNMENT * DUMP_ALIGNMENT;
}

static void *append(struct dump_header *header, enum dump_type type, size_t size)
{
    struct dump_record *record = (void *)((char *)header + header->used);

    *record = (struct dump_record){ type, (uint32_t)aligned(size) };
    header->used += record->size;
    return record;
}

static void add_op(struct dump_header *header, uint32_t comm, uint32_t id, uint64_t calls)
{
    struct dump_op *op = append(header, DUMP_OP, sizeof *op);

    op->comm = comm;
    op->op = id;
    op->calls = op->timed_calls = calls;
    op->sent_bytes = calls * (id == OP_Send ? MADE_MESSAGE_BYTES : MADE_REDUCED_BYTES);
    op->sizes[id == OP_Send ? MESSAGE_BIN : REDUCED_BIN] = calls;
    op->time_ns = OP_NS;
}

static void add_comm(struct dump_header *header, const struct made_dump *made, uint32_t number)
{
    const uint32_t offset = header->used;
    struct dump_comm *comm = append(header, DUMP_COMM, sizeof *comm);
    struct dump_peers *block = NULL;

    comm->id = number + 1;
    comm->instances = comm->named = 1;
    comm->size = made->world_size;
    snprintf(comm->name, sizeof comm->name, "comm%u", number);
    add_op(header, offset, OP_Send, (uint64_t)made->peers * made->messages);
    add_op(header, offset, OP_Allreduce, 1);
    for (uint32_t i = 0; i < made->peers; i++) {
        if (i % DUMP_PEERS_PER_RECORD == 0)
            block = append(header, DUMP_PEERS, sizeof *block);
        block->peers[i % DUMP_PEERS_PER_RECORD] = (struct dump_peer){
            .comm = offset,
            .rank = (made->rank + 1 + i) % made->world_size,
            .messages = made->messages,
            .bytes = (uint64_t)made->messages * MADE_MESSAGE_BYTES,
        };
    }
}

static uint32_t pid_of(const struct made_dump *made)
{
    return (uint32_t)hash_add(made->start_ns, made->rank) >> 1;
}

void *make_dump(const struct made_dump *made, size_t *size)
{
    const size_t per_comm =
        aligned(sizeof(struct dump_comm)) + 2 * aligned(sizeof(struct dump_op)) +
        (made->peers / DUMP_PEERS_PER_RECORD + 1) * aligned(sizeof(struct dump_peers));
    struct dump_header *header =
        calloc(1, sizeof *header + made->comms * per_comm + aligned(sizeof(struct dump_thread)));

    assert_non_null(header);
    *header = (struct dump_header){ .version = DUMP_VERSION,
                                    .used = sizeof *header,
                                    .state = made->state,
                                    .parts = MONITOR_DEFAULT,
                                    .pid = pid_of(made),
                                    .world = made->world,
                                    .world_size = made->world_size,
                                    .rank = made->rank,
                                    .local_size = made->local_size,
                                    .start_ns = made->start_ns,
                                    .end_ns = made->start_ns + LIFE_NS,
                                    .app = "solver" };
    memcpy(header->magic, DUMP_MAGIC, sizeof header->magic);
    snprintf(header->library, sizeof header->library, "%s",
             made->library ? made->library : "Open MPI 4.1.4");
    for (uint32_t number = 0; number < made->comms; number++)
        add_comm(header, made, number);
    if (made->state == DUMP_RUNNING) {
        struct dump_thread *thread = append(header, DUMP_THREAD, sizeof *thread);
        thread->call = DUMP_IN_CALL | (made->comms ? OP_Allreduce : OP_Init);
    }
    if (made->state == DUMP_FINALIZED)
        header->seal = dump_seal(header);
    *size = header->used;
    return header;
}

void write_trace(int directory, const struct made_dump *made)
{
    char name[NAME_MAX];

    snprintf(name, sizeof name, DUMP_TRACE_FORMAT, (int)pid_of(made));
    assert_int_equal(replace_file_at(directory, name, "", 0, (gid_t)-1), 0);
}

void write_made_dump(int directory, const char *name, const struct made_dump *made)
{
    size_t size;
    void *dump = make_dump(made, &size);

    assert_int_equal(replace_file_at(directory, name, dump, size, (gid_t)-1), 0);
    free(dump);
    write_trace(directory, made);
}

/* The records of a rank's dump, checked so that every field and reference can be relied on. */
#pragma once

#include "common/bundle/bundle.h"
#include "common/dump/regions.h"

/* Lists are in the order of the file, and point into it. */
struct dump_records {
    struct arena arena;
    const struct dump_header *header;
    LIST(const struct dump_members *) members;
    LIST(const struct dump_comm *) comms;
    LIST(const struct dump_op *) ops;
    LIST(const struct dump_peer *) peers;
    LIST(const struct dump_thread *) threads;
    LIST(const struct dump_region *) regions;
    LIST(const struct dump_handle *) handles; /* by key; their contents are not checked */
};

/* The arena needs arena_free afterwards, even on failure. */
int dump_records_read(struct dump_records *records, struct bytes file, struct error *err);

/* The place in its list of the record at an offset, or -1. */
ptrdiff_t dump_find_comm(const struct dump_records *records, uint32_t offset);
ptrdiff_t dump_find_members(const struct dump_records *records, uint32_t offset);
ptrdiff_t dump_find_thread(const struct dump_records *records, uint32_t offset);

/* NULL if there is none with this key. */
const struct dump_handle *dump_find_handle(const struct dump_records *records, uint64_t key);

/* The enum measured that the selected parts come to. */
uint32_t dump_measured(const struct dump_header *header);

/* Sums each communicator over the rank's threads. The rank gets one for each of the dump's. */
void dump_add_comms(struct arena *arena, struct rank_record *rank,
                    const struct dump_records *records);

/* The record in which a communicator shows op, which is added if need be. */
struct op_record *dump_op_record(struct arena *arena, struct comm_record *comm, uint32_t op);

void dump_drop_unused_comms(struct rank_record *rank);

static inline uint64_t dump_count(uint64_t value)
{
    return count_add(value, 0);
}

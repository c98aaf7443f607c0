/*
 * A checksum of what a dump's figures come from. The probe stores it when the rank has finalized,
 * so that the collector can tell a counter that was overwritten from one that was counted.
 */
#pragma once

#include <string.h>

#include "common/dump/mpi.h"
#include "common/hash.h"

static inline uint64_t dump_seal_record(uint64_t seal, const struct dump_record *record)
{
    for (uint32_t offset = 0; offset < record->size; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)record + offset, sizeof word);
        seal = hash_add(seal, word);
    }
    return seal;
}

/* The file's first header->used bytes must be readable. */
static inline uint64_t dump_seal(const struct dump_header *header)
{
    const uint64_t fields[] = {
        header->flags,      header->parts,    header->pid,    header->world,     header->world_size,
        header->local_size, header->start_ns, header->end_ns, header->paused_ns, header->rank,
    };
    const uint32_t used = header->used;
    uint64_t seal = 0;

    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        seal = hash_add(seal, fields[i]);
    for (uint32_t offset = sizeof *header; offset < used;) {
        const struct dump_record *record = (const void *)((const char *)header + offset);
        /* The probe calls this in the program, whose stray writes must not become our crash. */
        if (record->size == 0 || record->size > used - offset)
            break;
        if (record->type >= DUMP_MEMBERS && record->type <= DUMP_PEERS)
            seal = dump_seal_record(seal, record);
        offset += record->size;
    }
    return seal;
}

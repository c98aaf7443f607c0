/* The record of a rank's dump that holds a region which the program named. */
#pragma once

#include "common/dump/mpi.h"

/* Stands for the regions past the limits below, as if they had one name. */
#define REGION_OTHER "(other)"
#define REGION_UNNAMED "(unnamed)"

enum { REGIONS_PER_THREAD = 1000, REGIONS_PER_RANK = 4000 };

/* A thread's running totals, with the time by dump_region_clock; or the difference of two. */
struct dump_reading {
    uint64_t ns, mpi_ns;
    uint64_t p2p_messages, p2p_bytes, coll_bytes;
};

/*
 * What one thread did in the regions of one name. A begin subtracts a reading from the sum and an
 * end adds one, so while depth is above 0 the sum lacks the reading of the present.
 */
struct dump_region {
    struct dump_record record;
    uint32_t thread;
    uint32_t changing; /* sum and depth are being written, and mean nothing */
    uint64_t calls;
    uint64_t depth;   /* begins that await their end */
    uint64_t unended; /* begins that a thread left open when it ended */
    uint64_t unbegun; /* ends without a begin */
    struct dump_reading sum;
    char name[DUMP_NAME_BYTES];
};

/* The sign is 1 or -1. The sums may wrap around. */
static inline void dump_reading_add(struct dump_reading *sum, const struct dump_reading *reading,
                                    int sign)
{
    sum->ns += (uint64_t)sign * reading->ns;
    sum->mpi_ns += (uint64_t)sign * reading->mpi_ns;
    sum->p2p_messages += (uint64_t)sign * reading->p2p_messages;
    sum->p2p_bytes += (uint64_t)sign * reading->p2p_bytes;
    sum->coll_bytes += (uint64_t)sign * reading->coll_bytes;
}

/* Stands still while the counting is paused, and from MPI_Finalize on. */
static inline uint64_t dump_region_clock(const struct dump_header *header, uint64_t now_ns)
{
    const uint64_t stops[] = { header->paused_since_ns, header->end_ns };

    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        if (stops[i] && stops[i] < now_ns)
            now_ns = stops[i];
    return now_ns - header->paused_ns;
}

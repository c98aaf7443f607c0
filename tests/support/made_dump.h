/* Dumps as the probe would leave them, whose figures follow from arithmetic. */
#pragma once

#include "common/bundle/bundle.h"
#include "common/dump/mpi.h"

/*
 * On each of its communicators, the rank sends `messages` of MADE_MESSAGE_BYTES to each of the
 * `peers` ranks that follow it round the world, and joins one MPI_Allreduce of MADE_REDUCED_BYTES.
 */
struct made_dump {
    uint64_t world, start_ns;
    uint32_t world_size, rank, local_size;
    uint32_t comms, peers, messages;
    enum dump_state state;
    const char *library; /* or NULL for a default */
};

enum { MADE_MESSAGE_BYTES = 100, MADE_REDUCED_BYTES = 8 };

/* For the caller to free. */
void *make_dump(const struct made_dump *made, size_t *size);

/* Writes it as name, with the probe's trace of it. Each fails the test on an error. */
void write_made_dump(int directory, const char *name, const struct made_dump *made);
void write_trace(int directory, const struct made_dump *made);

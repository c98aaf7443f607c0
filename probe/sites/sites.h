/* Charges time in MPI to the places in the program that made the calls. errno is left alone. */
#pragma once

#include "common/dump/mpi.h"

/* Call once, when the header has the rank. Until then, and if it fails, nothing is recorded. */
void sites_open(const struct dump_header *header);

/* For a forked child, which must not write to its parent's dump. */
void sites_detach(void);

/*
 * Call with all time that is added to an operation, before its wrapper returns to return_address.
 * Unwinds the stack for every call of 5 ms or more, and for others within 0.1% of their time.
 */
void sites_charge(uint32_t op, const void *return_address, uint64_t ns);

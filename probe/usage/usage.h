/*
 * Samples what the kernel says of this process, into a dump of its own (common/dump/usage.h). It
 * works on the caller's thread, leaves errno alone, and does nothing if there is no dump.
 */
#pragma once

#include <stdint.h>

/* Before MPI_Init, which changes the environment. */
void usage_open(void);

/* When MPI_Init has returned, one after the other. Times are those of the MPI dump. */
void usage_take_baseline(void);
void usage_begin(uint64_t start_ns);

/* At a new point of a timeline. Samples as often as a thousandth of the time allows. */
void usage_offer(uint64_t now_ns);

/* Before MPI_Finalize, which closes the sockets. */
void usage_sample(uint64_t now_ns);

/* Only the figures that cover the process's whole life. Also runs at exit. */
void usage_note_totals(void);

/* In a forked child. */
void usage_detach(void);

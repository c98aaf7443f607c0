/*
 * Keeps alive_ns in each running rank's dump close to the present. Nothing else tells when a killed
 * rank ended: its step may go on for hours, and a rank that is held in a call stores nothing. This
 * is done from outside the ranks, so that they need no thread for it.
 */
#pragma once

#include <stdint.h>

/*
 * Starts a thread that does so until the process ends. The process must have only the rights of the
 * ranks' user. If this fails, or for a rank in another PID namespace, alive_ns stays 0.
 */
void pulse_start(const char *dump_dir);

/* The most time between two stamps: about a second. */
enum { PULSE_LONGEST_NS = 1 << 30 };

/* From 34 ms to PULSE_LONGEST_NS, and otherwise at most 1/64 of the rank's age. */
uint64_t pulse_interval_ns(uint64_t age_ns);

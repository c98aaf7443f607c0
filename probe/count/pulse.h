/*
 * Keeps the dump's alive_ns close to the present. Nothing else tells when a killed rank ended: its
 * step may go on for hours, and a rank that is held in a call stores nothing.
 */
#pragma once

/* Needs an open store. If no thread can be had, alive_ns stays 0. */
void pulse_start(void);

/* Returns when the thread is gone. Not for a forked child, which has none. */
void pulse_stop(void);

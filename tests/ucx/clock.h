/*
 * Stands in for the C library's clocks, so that a test decides when the probe's sampler wakes and
 * what time it sees. Until clock_stop they behave as usual.
 */
#pragma once

/* Stops time, at a multiple of 1,024 seconds. Call it before the first cache is created. */
void clock_stop(void);

/* Lets one second pass, and returns once the sampler has run and sleeps again. */
void clock_tick(void);

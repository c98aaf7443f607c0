/*
 * A node's record of failed deliveries, so that later hooks do not wait for a server that is down.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { BACKOFF_FIRST_MS = 1000, BACKOFF_MOST_MS = 30000 };

struct backoff {
    uint32_t failures;  /* in a row; 0 while all is well */
    uint32_t was_stall; /* the last failure was a timeout, not a quick refusal */
    int64_t retry_at;   /* as clock_ms */
};

/* run_dir is an open directory. */
struct backoff backoff_read(int run_dir);
void backoff_fail(int run_dir, bool was_stall);
void backoff_clear(int run_dir);

bool backoff_is_due(const struct backoff *backoff);

/* The delay doubles with each failure. The random number "chance" shortens it by up to half. */
int backoff_delay_ms(uint32_t failures, uint64_t chance);

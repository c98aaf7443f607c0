/* What a node remembers of failed deliveries, so that its hooks need not find out again. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { BACKOFF_FIRST_MS = 1000, BACKOFF_MOST_MS = 30000 };

struct backoff {
    uint32_t failures;  /* in a row; 0 while all is well */
    uint32_t was_stall; /* the last one made its caller wait, as a refusal does not */
    int64_t retry_at;   /* as clock_ms */
};

/* run_dir is an open directory. */
struct backoff backoff_read(int run_dir);
void backoff_fail(int run_dir, bool was_stall);
void backoff_clear(int run_dir);

bool backoff_is_due(const struct backoff *backoff);

/* The wait after that many failures: it doubles, and chance takes up to half of it off. */
int backoff_delay_ms(uint32_t failures, uint64_t chance);

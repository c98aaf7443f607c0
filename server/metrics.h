/* Prometheus metrics. No label names a job, a user or an account. For any thread. */
#pragma once

#include <stdatomic.h>

#include "server/request.h"
#include "store/store.h"

#define ROUTE_METRICS "/metrics"

struct tallies {
    atomic_llong connections, held_bytes, waiting_requests;
    atomic_llong connections_cut, comments_written, comments_failed;
};

extern struct tallies tallies;

/* Call once, first. */
void metrics_start(void);

void metrics_count_answer(const struct request *request);
void metrics_count_commit(bool succeeded, int64_t milliseconds);
void metrics_count_end_check(bool succeeded, uint64_t jobs_ended);

/* Sets the answer to a REQUEST_METRICS. */
void metrics_answer(struct store *store, const char *database, struct request *request);

/* The Prometheus metrics that come from the database. */
#pragma once

#include <event2/buffer.h>

#include "store/store.h"

/* However large the site is, no metric names more switches or nodes than this. */
enum { METRICS_MAX_SWITCHES = 500, METRICS_MAX_NODES = 50 };

/* grace_seconds is how long after a job's end its nodes may take to deliver. */
int site_metrics_print(struct evbuffer *out, struct store *store, int64_t grace_seconds,
                       struct error *err);

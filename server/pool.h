/* A queue of requests, and the threads that work it off in order. */
#pragma once

#include "server/request.h"

struct pool_plan {
    const char *name; /* of its threads */
    size_t threads;
    size_t batch; /* a thread takes as many requests as wait, up to this; 0 is 1 */
    /* Must finish each request or add it to another pool. Threads are numbered from 0. */
    void (*work)(struct request **requests, size_t count, size_t thread);
};

struct pool;

/* The plan must outlast the pool. Ends the process if it cannot start the threads. */
struct pool *pool_start(const struct pool_plan *plan);

void pool_add(struct pool *pool, struct request *request);

/* Waits for the queue to be worked off, and frees the pool. */
void pool_stop(struct pool *pool);

/*
 * A request on its way through the daemon. One thread has it at a time: the event loop, then each
 * pool in turn, then the event loop again.
 */
#pragma once

#include <event2/buffer.h>
#include <jansson.h>
#include <netinet/in.h>
#include <sys/queue.h>

#include "store/remote/protocol.h"
#include "store/remote/seal.h"

enum request_kind {
    REQUEST_UNKNOWN,
    REQUEST_UPLOAD,
    REQUEST_QUERY,
    REQUEST_METRICS,
    REQUEST_KINDS,
};

enum query_size { QUERY_SMALL, QUERY_MEDIUM, QUERY_LARGE, QUERY_SIZES };

struct request {
    enum request_kind kind;
    const char *route, *seal; /* the seal may be NULL */
    char peer[INET6_ADDRSTRLEN];
    int socket;
    struct bytes body;
    int64_t arrival; /* by clock_ms */
    uid_t uid;       /* of its sender, once checked */

    /* What a query has turned out to need so far. */
    enum query_size size;
    size_t memory;
    bool was_evicted; /* from a large seat: see scheduler_evict_long_queries */

    enum reply_status status;
    struct evbuffer *answer;
    char *answer_seal;
    bool answer_is_file; /* and has its seal already */

    struct evhttp_request *http;
    struct event *done; /* runs in the event loop */
    TAILQ_ENTRY(request) queued;
};

/* Sets the kind from the route. Each function that returns false has set the answer. */
bool request_route(struct request *request);

/* Checks the seal, and sets the uid. */
bool request_authenticate(struct request *request);

void request_clear_answer(struct request *request);

/* Replaces the answer by a message. */
bool request_refuse(struct request *request, enum reply_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Seals the answer and hands the request back to the event loop, which frees it. */
void request_finish(struct request *request);

/* A UCP worker with one endpoint, for one thread at a time. A call gives up on any failure. */
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <ucp/api/ucp.h>

#include "nettest/options.h"

enum tag { TAG_CONTROL = 1, TAG_DATA, TAG_RECEIPT };

struct transfer {
    bool sends;
    enum tag tag;
    void *buffer;
    size_t size; /* afterwards, of a receive: what arrived */
    ucs_status_ptr_t request;
};

struct link {
    ucp_worker_h worker;
    ucp_ep_h endpoint;
    int events;
    ucs_status_t failure;     /* of the endpoint */
    atomic_bool stands_guard; /* its failure ends the run, even while it is idle */
    const char *peer;
    enum progress_mode mode;

    /* In the modes with a progress thread, that alone calls UCP, and takes its work from here. */
    pthread_t thread;
    _Atomic enum { LINK_IDLE, LINK_HAS_WORK, LINK_STOPPING } state;
    struct transfer *work;
    size_t work_count;
    sem_t work_done;
};

/* The link starts out blocking, and without an endpoint. */
void link_open(struct link *link, ucp_context_h context, const char *peer);
void link_close(struct link *link);

/* Makes the endpoint and waits until it is connected. On failure there is none. */
ucs_status_t link_connect(struct link *link, ucp_ep_params_t parameters);

/* Makes an endpoint that does not notice the peer's death. */
void link_connect_directly(struct link *link, const ucp_address_t *address);

void link_set_mode(struct link *link, enum progress_mode mode);

/* Starts a thread that watches the idle link, and ends the run if the peer is lost. */
void link_stand_guard(struct link *link);

/* Lets UCP work; if it has nothing to do, waits for an event where the mode says so. */
void link_progress(struct link *link);

/* Starts them all, in order, and returns when all are complete. */
void link_transfer(struct link *link, struct transfer *transfers, size_t count);

void link_send(struct link *link, const void *message, size_t size);
/* Returns the size that arrived. */
size_t link_receive(struct link *link, void *message, size_t size);
/* Both at once. Returns the size that arrived. */
size_t link_swap(struct link *link, const void *ours, size_t size, void *theirs, size_t room);

#include "nettest/pair/link.h"

#include <poll.h>
#include <sched.h>

#include "nettest/record.h"
#include "nettest/resources.h"

/* Two polling sides on one processor would otherwise each wait out a whole time slice. */
enum { POLLS_BEFORE_YIELDING = 1024 };

static bool has_thread(enum progress_mode mode)
{
    return mode == PROGRESS_THREAD_POLLING || mode == PROGRESS_THREAD_BLOCKING;
}

void link_open(struct link *link, ucp_context_h context, const char *peer)
{
    ucp_worker_params_t parameters = { .field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                       .thread_mode = UCS_THREAD_MODE_SERIALIZED };

    *link = (struct link){ .peer = peer, .mode = PROGRESS_BLOCKING };
    sem_init(&link->work_done, 0, 0);

    ucs_status_t status = ucp_worker_create(context, &parameters, &link->worker);
    if (status == UCS_OK)
        status = ucp_worker_get_efd(link->worker, &link->events);
    if (status != UCS_OK)
        give_up("UCX cannot make a worker: %s; check UCX_TLS and \"ulimit -n\"",
                ucs_status_string(status));
}

void link_progress(struct link *link)
{
    static _Thread_local unsigned idle_polls;

    if (ucp_worker_progress(link->worker) > 0) {
        idle_polls = 0;
    } else if (link->mode == PROGRESS_POLLING || link->mode == PROGRESS_THREAD_POLLING) {
        if (++idle_polls % POLLS_BEFORE_YIELDING == 0)
            sched_yield();
    } else if (link->mode == PROGRESS_WAIT) {
        ucp_worker_wait(link->worker);
    } else if (ucp_worker_arm(link->worker) == UCS_OK) {
        poll(&(struct pollfd){ .fd = link->events, .events = POLLIN }, 1, -1);
    }
}

/* UCX's async thread can advance a connection without signalling an event, so poll every 1 ms. */
static ucs_status_t await(struct link *link, ucs_status_ptr_t request)
{
    ucs_status_t status;

    if (!UCS_PTR_IS_PTR(request))
        return UCS_PTR_STATUS(request);
    while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS)
        if (ucp_worker_progress(link->worker) == 0)
            poll(NULL, 0, 1);
    ucp_request_free(request);
    return status;
}

static void close_endpoint(struct link *link)
{
    ucp_request_param_t parameters = { .op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                       .flags = link->failure ? UCP_EP_CLOSE_FLAG_FORCE : 0 };

    await(link, ucp_ep_close_nbx(link->endpoint, &parameters));
    link->endpoint = NULL;
}

void link_close(struct link *link)
{
    link_set_mode(link, PROGRESS_BLOCKING);
    if (link->endpoint)
        close_endpoint(link);
    ucp_worker_destroy(link->worker);
    sem_destroy(&link->work_done);
}

static void lose_peer(const struct link *link, ucs_status_t status)
{
    give_up("lost %s: %s; see what it printed", link->peer, ucs_status_string(status));
}

static void note_failure(void *argument, ucp_ep_h endpoint, ucs_status_t status)
{
    struct link *link = argument;

    (void)endpoint;
    link->failure = status;
    if (link->stands_guard)
        lose_peer(link, status);
}

ucs_status_t link_connect(struct link *link, ucp_ep_params_t parameters)
{
    parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
    parameters.err_mode = UCP_ERR_HANDLING_MODE_PEER;
    parameters.err_handler = (ucp_err_handler_t){ note_failure, link };
    link->failure = UCS_OK;

    ucs_status_t status = ucp_ep_create(link->worker, &parameters, &link->endpoint);
    if (status != UCS_OK) {
        link->endpoint = NULL;
        return status;
    }
    status = await(link, ucp_ep_flush_nbx(link->endpoint, &(ucp_request_param_t){ 0 }));
    if (status != UCS_OK)
        link->failure = status;
    if (link->failure != UCS_OK)
        close_endpoint(link);
    return link->failure;
}

void link_connect_directly(struct link *link, const ucp_address_t *address)
{
    ucp_ep_params_t parameters = { .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                   .address = address };
    ucs_status_t status = ucp_ep_create(link->worker, &parameters, &link->endpoint);

    if (status != UCS_OK)
        give_up("cannot reach %s on this host: %s; give both sides the same UCX_TLS", link->peer,
                ucs_status_string(status));
}

static ucs_status_t test(struct transfer *transfer)
{
    ucp_tag_recv_info_t arrived;

    if (transfer->sends)
        return ucp_request_check_status(transfer->request);

    ucs_status_t status = ucp_tag_recv_request_test(transfer->request, &arrived);
    if (status == UCS_OK)
        transfer->size = arrived.length;
    return status;
}

static ucs_status_t finish(struct link *link, struct transfer *transfer)
{
    ucs_status_t status;

    if (!UCS_PTR_IS_PTR(transfer->request))
        return UCS_PTR_STATUS(transfer->request);
    while ((status = test(transfer)) == UCS_INPROGRESS) {
        /* A tag receive is not tied to an endpoint, so UCX does not fail it when the peer dies. */
        if (link->failure != UCS_OK)
            return link->failure;
        link_progress(link);
    }
    ucp_request_free(transfer->request);
    return status;
}

static void carry_out(struct link *link, struct transfer *transfers, size_t count)
{
    static const ucp_request_param_t send = { 0 };
    static const ucp_request_param_t receive = { .op_attr_mask = UCP_OP_ATTR_FLAG_NO_IMM_CMPL };

    for (struct transfer *each = transfers; each < transfers + count; each++)
        each->request = each->sends ? ucp_tag_send_nbx(link->endpoint, each->buffer, each->size,
                                                       each->tag, &send)
                                    : ucp_tag_recv_nbx(link->worker, each->buffer, each->size,
                                                       each->tag, ~(ucp_tag_t)0, &receive);
    for (struct transfer *each = transfers; each < transfers + count; each++) {
        ucs_status_t status = finish(link, each);
        if (status != UCS_OK)
            lose_peer(link, status);
    }
}

static void *serve_work(void *argument)
{
    struct link *link = argument;

    while (link->state != LINK_STOPPING) {
        if (link->state != LINK_HAS_WORK) {
            link_progress(link);
            continue;
        }
        carry_out(link, link->work, link->work_count);
        link->state = LINK_IDLE;
        sem_post(&link->work_done);
    }
    return NULL;
}

void link_set_mode(struct link *link, enum progress_mode mode)
{
    if (has_thread(link->mode)) {
        link->state = LINK_STOPPING;
        ucp_worker_signal(link->worker);
        pthread_join(link->thread, NULL);
        link->state = LINK_IDLE;
    }
    link->mode = mode;
    if (has_thread(mode))
        link->thread = thread_start(serve_work, link);
}

void link_stand_guard(struct link *link)
{
    if (link->failure != UCS_OK)
        lose_peer(link, link->failure);
    link->stands_guard = true;
    link_set_mode(link, PROGRESS_THREAD_BLOCKING);
}

void link_transfer(struct link *link, struct transfer *transfers, size_t count)
{
    if (!has_thread(link->mode)) {
        carry_out(link, transfers, count);
        return;
    }
    link->work = transfers;
    link->work_count = count;
    link->state = LINK_HAS_WORK;
    if (link->mode == PROGRESS_THREAD_BLOCKING)
        ucp_worker_signal(link->worker);
    while (sem_wait(&link->work_done) != 0)
        continue;
}

void link_send(struct link *link, const void *message, size_t size)
{
    link_transfer(link, &(struct transfer){ true, TAG_CONTROL, (void *)message, size, NULL }, 1);
}

size_t link_receive(struct link *link, void *message, size_t size)
{
    struct transfer transfer = { false, TAG_CONTROL, message, size, NULL };

    link_transfer(link, &transfer, 1);
    return transfer.size;
}

size_t link_swap(struct link *link, const void *ours, size_t size, void *theirs, size_t room)
{
    struct transfer both[] = { { true, TAG_CONTROL, (void *)ours, size, NULL },
                               { false, TAG_CONTROL, theirs, room, NULL } };

    link_transfer(link, both, LENGTH(both));
    return both[1].size;
}

#include "nettest/pair/session.h"

#include <ucs/config/global_opts.h>

#include "nettest/pair/greeting.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"
#include "nettest/watchdog.h"

enum { RETRY_NS = 50 * NS_PER_MS };

struct door {
    ucp_listener_h listener;
    ucp_conn_request_h waiting;
};

static void start_ucx(struct session *session)
{
    ucp_params_t parameters = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED,
        .features = UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP,
        .mt_workers_shared = true,
    };

    /* Without this, asking to hear of a peer's death rules out shared memory. */
    setenv("UCX_MM_ERROR_HANDLING", "y", false);
    setenv("UCX_TCP_CM_REUSEADDR", "y", false);
    /* UCX would warn of these two wherever it has no use for them. */
    ucs_global_opts_set_value("WARN_UNUSED_ENV_VARS", "n");

    ucs_status_t status = ucp_init(&parameters, NULL, &session->context);
    if (status != UCS_OK)
        give_up("UCX does not start: %s; check UCX_TLS and UCX_NET_DEVICES",
                ucs_status_string(status));
}

static ucs_sock_addr_t address_of(const struct meeting_place *place)
{
    return (ucs_sock_addr_t){ (const struct sockaddr *)&place->address, place->address_size };
}

/* The client makes one connection at a time, so a second request is someone else's. */
static void hear_knock(ucp_conn_request_h request, void *argument)
{
    struct door *door = argument;

    if (door->waiting)
        ucp_listener_reject(door->listener, request);
    else
        door->waiting = request;
}

static void open_door(struct session *session, struct door *door)
{
    ucp_listener_params_t parameters = {
        .field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR | UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
        .sockaddr = address_of(&session->place),
        .conn_handler = { hear_knock, door },
    };
    ucs_status_t status = ucp_listener_create(session->links->worker, &parameters, &door->listener);

    if (status != UCS_OK)
        give_up("cannot listen on %s: %s; try another --port or --listen", session->place.name,
                ucs_status_string(status));
    if (!session->place.launched)
        fprintf(stderr, "mpiacct-nettest: waiting for a client on %s\n", session->place.name);
}

static void let_in(struct session *session, struct door *door, struct link *link)
{
    ucp_ep_params_t parameters = { .field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST };

    do {
        while (!door->waiting)
            link_progress(session->links);
        parameters.conn_request = door->waiting;
        door->waiting = NULL;
    } while (link_connect(link, parameters) != UCS_OK);
}

static void knock(struct session *session, struct link *link, int64_t deadline)
{
    ucp_ep_params_t parameters = {
        .field_mask = UCP_EP_PARAM_FIELD_FLAGS | UCP_EP_PARAM_FIELD_SOCK_ADDR,
        .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
        .sockaddr = address_of(&session->place),
    };

    for (ucs_status_t status; (status = link_connect(link, parameters)) != UCS_OK;) {
        watchdog_set(deadline,
                     "no server answered on %s within --timeout: %s; start one there, with a "
                     "network such as tcp in UCX_TLS on both sides",
                     session->place.name, ucs_status_string(status));
        sleep_ns(RETRY_NS);
    }
}

static void greet(struct session *session, char *const *argv)
{
    struct arena *arena = &session->arena;
    struct bytes own = greeting_write(arena, task_node_name(), argv);
    struct transfer both[] = {
        { true, TAG_CONTROL, (void *)own.data, own.size, NULL },
        { false, TAG_CONTROL, arena_alloc(arena, GREETING_MAX_BYTES, 1), GREETING_MAX_BYTES, NULL },
    };
    struct greeting greeting;
    struct error err;

    link_transfer(session->links, both, LENGTH(both));
    if (greeting_read(arena, (struct bytes){ both[1].buffer, both[1].size }, &greeting, &err) != 0)
        give_up("cannot work with %s: %s", session->links->peer, err.text);
    session->peer_node = greeting.node;
    session->links->peer = arena_printf(arena, "%s on %s", session->links->peer, greeting.node);
    if (session->place.serves) {
        greeting.options.timeout_ms = session->options.timeout_ms;
        session->options = greeting.options;
    }
}

void session_open(struct session *session, char *const *argv)
{
    bool serves = session->place.serves;
    int64_t deadline = now_ns() + (int64_t)session->options.timeout_ms * NS_PER_MS;
    struct door door = { 0 };

    start_ucx(session);
    watchdog_set(deadline, "no %s on %s within --timeout; start it sooner, or raise --timeout",
                 serves ? "client came" : "server answered", session->place.name);
    session->links = arena_alloc(&session->arena, MAX_THREADS, sizeof *session->links);
    /* The server learns the number of threads from the greeting. */
    for (size_t i = 0; i < session->options.threads; i++) {
        struct link *link = &session->links[i];
        link_open(link, session->context,
                  i > 0 ? session->links->peer : serves ? "the client" : "the server");
        if (serves && i == 0)
            open_door(session, &door);
        if (serves)
            let_in(session, &door, link);
        else
            knock(session, link, deadline);
        if (i == 0)
            greet(session, argv);
    }
    if (door.waiting)
        ucp_listener_reject(door.listener, door.waiting);
    if (serves)
        ucp_listener_destroy(door.listener);
}

void session_expect_peer(const struct session *session, int64_t within)
{
    watchdog_set(now_ns() + within + (int64_t)session->options.timeout_ms * NS_PER_MS,
                 "%s stopped answering; if the link is only slow, raise --timeout",
                 session->links->peer);
}

void session_close(struct session *session)
{
    session_expect_peer(session, 0);
    for (size_t i = 0; i < session->options.threads; i++)
        link_close(&session->links[i]);
    ucp_cleanup(session->context);
    watchdog_stop();
}

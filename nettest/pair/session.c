#include "nettest/pair/session.h"

#include <ucs/config/global_opts.h>

#include "nettest/pair/greeting.h"
#include "nettest/pair/shortcut.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"
#include "nettest/watchdog.h"

enum { RETRY_NS = 50 * NS_PER_MS };

struct door {
    struct link link; /* for its worker alone */
    ucp_listener_h listener;
    ucp_conn_request_h waiting;
    struct sockaddr_storage client; /* who was last let in */
};

static void start_ucx(struct session *session)
{
    ucp_params_t parameters = {
        .field_mask = UCP_PARAM_FIELD_FEATURES | UCP_PARAM_FIELD_MT_WORKERS_SHARED,
        .features = UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP,
        .mt_workers_shared = true,
    };

    setenv("UCX_TCP_CM_REUSEADDR", "y", false);
    /* UCX would warn of our variables wherever it has no use for them. */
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

    link_open(&door->link, session->context, NULL);
    ucs_status_t status = ucp_listener_create(door->link.worker, &parameters, &door->listener);
    if (status != UCS_OK)
        give_up("cannot listen on %s: %s; try another --port or --listen", session->place.name,
                ucs_status_string(status));
    if (!session->place.launched)
        fprintf(stderr, "mpiacct-nettest: waiting for a client on %s\n", session->place.name);
}

static void let_in(struct session *session, struct door *door, struct link *link, const char *peer)
{
    ucp_ep_params_t parameters = { .field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST };
    ucp_conn_request_attr_t client = { .field_mask = UCP_CONN_REQUEST_ATTR_FIELD_CLIENT_ADDR };

    for (;; link_close(link)) {
        while (!door->waiting)
            link_progress(&door->link);
        parameters.conn_request = door->waiting;
        door->waiting = NULL;
        if (ucp_conn_request_query(parameters.conn_request, &client) == UCS_OK)
            door->client = client.client_address;
        link_open(link, session->context, peer);
        if (link_connect(link, parameters) == UCS_OK)
            return;
    }
}

static void knock(struct session *session, struct link *link, const char *peer, int64_t deadline)
{
    ucp_ep_params_t parameters = {
        .field_mask = UCP_EP_PARAM_FIELD_FLAGS | UCP_EP_PARAM_FIELD_SOCK_ADDR,
        .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
        .sockaddr = address_of(&session->place),
    };

    link_open(link, session->context, peer);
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
    const struct switch_path path = task_switches(arena);
    struct bytes own = greeting_write(arena, task_node_name(), switch_path_leaf(&path), argv);
    void *theirs = arena_alloc(arena, GREETING_MAX_BYTES, 1);
    size_t size = link_swap(session->first, own.data, own.size, theirs, GREETING_MAX_BYTES);
    struct greeting greeting;
    struct error err;

    if (greeting_read(arena, (struct bytes){ theirs, size }, &greeting, &err) != 0)
        give_up("cannot work with %s: %s", session->links->peer, err.text);
    session->peer_node = greeting.node;
    session->peer_leaf = greeting.leaf;
    session->links->peer = arena_printf(arena, "%s on %s", session->links->peer, greeting.node);
    if (session->place.serves) {
        greeting.options.timeout_ms = session->options.timeout_ms;
        session->options = greeting.options;
    }
}

/*
 * Synchronises the two sides. One that moved on to the next link would stop progressing this one,
 * on which the other may still be waiting.
 */
static void wait_for_other_end(struct link *link)
{
    char ours = 0, theirs;

    link_swap(link, &ours, 1, &theirs, 1);
}

static void serve(struct session *session, char *const *argv)
{
    struct door door = { 0 };

    open_door(session, &door);
    let_in(session, &door, session->links, "the client");
    greet(session, argv);
    if (!shortcut_take(session, &door.client))
        for (size_t i = 1; i < session->options.threads; i++) {
            let_in(session, &door, &session->links[i], session->links->peer);
            wait_for_other_end(&session->links[i]);
        }
    if (door.waiting)
        ucp_listener_reject(door.listener, door.waiting);
    ucp_listener_destroy(door.listener);
    link_close(&door.link);
}

static void visit(struct session *session, char *const *argv, int64_t deadline)
{
    knock(session, session->links, "the server", deadline);
    greet(session, argv);
    if (!shortcut_take(session, &session->place.address))
        for (size_t i = 1; i < session->options.threads; i++) {
            knock(session, &session->links[i], session->links->peer, deadline);
            wait_for_other_end(&session->links[i]);
        }
}

void session_open(struct session *session, char *const *argv)
{
    bool serves = session->place.serves;
    int64_t deadline = now_ns() + (int64_t)session->options.timeout_ms * NS_PER_MS;

    start_ucx(session);
    watchdog_set(deadline, "no %s on %s within --timeout; start it sooner, or raise --timeout",
                 serves ? "client came" : "server answered", session->place.name);
    session->links = arena_alloc(&session->arena, MAX_THREADS, sizeof *session->links);
    session->first = session->links;
    if (serves)
        serve(session, argv);
    else
        visit(session, argv, deadline);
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
    if (session->first != session->links)
        shortcut_leave(session);
    for (size_t i = 0; i < session->options.threads; i++)
        link_close(&session->links[i]);
    ucp_cleanup(session->context);
    watchdog_stop();
}

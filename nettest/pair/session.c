#include "nettest/pair/session.h"

#include <netinet/in.h>
#include <ucs/config/global_opts.h>
#include <unistd.h>

#include "nettest/pair/greeting.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"
#include "nettest/watchdog.h"

enum { RETRY_NS = 50 * NS_PER_MS };

struct door {
    struct link link; /* for its worker alone */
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

static bool is_on_this_host(const struct sockaddr_storage *address)
{
    struct sockaddr_storage any_port = *address;
    int fd = socket(address->ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    /* The port has the same place in an IPv6 address. */
    ((struct sockaddr_in *)&any_port)->sin_port = 0;
    bool is_ours = bind(fd, (struct sockaddr *)&any_port, sizeof any_port) == 0;
    close(fd);
    return is_ours;
}

/*
 * Asking to hear of a peer's death rules out shared memory, unless this is set before the worker
 * is made. It stays unset between hosts: UCX takes containers for one host, but cannot wake a
 * process in another.
 */
static void allow_shared_memory_with(const struct sockaddr_storage *peer)
{
    if (is_on_this_host(peer))
        setenv("UCX_MM_ERROR_HANDLING", "y", false);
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
        if (link == session->links &&
            ucp_conn_request_query(parameters.conn_request, &client) == UCS_OK)
            allow_shared_memory_with(&client.client_address);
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

static void serve(struct session *session, char *const *argv)
{
    struct door door = { 0 };

    open_door(session, &door);
    let_in(session, &door, session->links, "the client");
    greet(session, argv);
    for (size_t i = 1; i < session->options.threads; i++)
        let_in(session, &door, &session->links[i], session->links->peer);
    if (door.waiting)
        ucp_listener_reject(door.listener, door.waiting);
    ucp_listener_destroy(door.listener);
    link_close(&door.link);
}

static void visit(struct session *session, char *const *argv, int64_t deadline)
{
    allow_shared_memory_with(&session->place.address);
    knock(session, session->links, "the server", deadline);
    greet(session, argv);
    for (size_t i = 1; i < session->options.threads; i++)
        knock(session, &session->links[i], session->links->peer, deadline);
}

void session_open(struct session *session, char *const *argv)
{
    bool serves = session->place.serves;
    int64_t deadline = now_ns() + (int64_t)session->options.timeout_ms * NS_PER_MS;

    start_ucx(session);
    watchdog_set(deadline, "no %s on %s within --timeout; start it sooner, or raise --timeout",
                 serves ? "client came" : "server answered", session->place.name);
    session->links = arena_alloc(&session->arena, MAX_THREADS, sizeof *session->links);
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
    for (size_t i = 0; i < session->options.threads; i++)
        link_close(&session->links[i]);
    ucp_cleanup(session->context);
    watchdog_stop();
}

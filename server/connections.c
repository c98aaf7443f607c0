#include "server/connections.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/metrics.h"
#include "store/remote/protocol.h"

/* Descriptors kept for the database, MUNGE and the like. */
enum { SPARE_FILES = 128, MAX_FILES = MAX_CONNECTIONS + SPARE_FILES, MAX_LISTENERS = 2 };

enum phase { PHASE_NEW, PHASE_RECEIVING, PHASE_WAITING, PHASE_SENDING, PHASE_CUT };

struct connection {
    enum phase phase;
    int fd;
    struct bufferevent *stream;
    struct event *timer;
    int64_t deadline; /* for the whole request */
    size_t request_bytes, answer_bytes;
};

static struct {
    struct event_base *base;
    struct evconnlistener *listeners[MAX_LISTENERS];
    size_t listener_count, count, most;
    size_t request_bytes, answer_bytes;
    bool draining;
    struct connection *by_fd[MAX_FILES];
} all;

static void note_change(void)
{
    tallies.connections = (long long)all.count;
    tallies.held_bytes = (long long)all.request_bytes + (long long)all.answer_bytes;
    for (size_t i = 0; i < all.listener_count; i++)
        if (all.count < all.most && !all.draining)
            evconnlistener_enable(all.listeners[i]);
        else
            evconnlistener_disable(all.listeners[i]);
    if (all.draining && all.count == 0)
        event_base_loopexit(all.base, NULL);
}

static void set_timer(struct connection *connection, int milliseconds)
{
    struct timeval wait = { milliseconds / MS_PER_SECOND, milliseconds % MS_PER_SECOND * 1000L };

    evtimer_add(connection->timer, &wait);
}

/*
 * Shuts the socket down. evhttp sees the end of the stream, and cleans up as for any lost client.
 */
static void cut_off(struct connection *connection, const char *cause)
{
    if (cause) {
        tallies.connections_cut++;
        log_often("cut off a connection: %s", cause);
        /* Close with a TCP reset. Otherwise a client that is blocked in send waits for minutes. */
        setsockopt(connection->fd, SOL_SOCKET, SO_LINGER, &(struct linger){ .l_onoff = 1 },
                   sizeof(struct linger));
    }
    connection->phase = PHASE_CUT;
    shutdown(connection->fd, SHUT_RDWR);
}

static void count_input(struct evbuffer *input, const struct evbuffer_cb_info *change,
                        void *context)
{
    struct connection *connection = context;

    (void)input;
    connection->request_bytes += change->n_added;
    all.request_bytes += change->n_added;
    if (change->n_added == 0 || connection->phase == PHASE_CUT)
        return;
    bool large = connection->request_bytes > LARGE_REQUEST_BYTES;
    if (all.request_bytes > (large ? HELD_FOR_LARGE_BYTES : HELD_FOR_ANY_BYTES))
        cut_off(connection, "too many requests are in memory");
    else if (connection->phase == PHASE_RECEIVING)
        set_timer(connection, clock_ms_left(connection->deadline, IDLE_MS));
}

static void forget(struct connection *connection)
{
    all.request_bytes -= connection->request_bytes;
    all.answer_bytes -= connection->answer_bytes;
    all.count--;
    event_free(connection->timer);
    free(connection);
    note_change();
}

static void on_close(struct evhttp_connection *http, void *context)
{
    struct connection *connection = context;

    (void)http;
    evbuffer_remove_cb(bufferevent_get_input(connection->stream), count_input, connection);
    all.by_fd[connection->fd] = NULL;
    forget(connection);
}

/*
 * libevent 2.1 has no callback for a new evhttp connection, only for its bufferevent. The
 * connection is found as the argument of that bufferevent's callbacks.
 */
static void adopt(struct connection *connection)
{
    struct bufferevent *stream = connection->stream;
    void *http = NULL;

    bufferevent_getcb(stream, NULL, NULL, NULL, &http);
    if (http) {
        connection->fd = bufferevent_getfd(stream);
        connection->phase = PHASE_RECEIVING;
        all.by_fd[connection->fd] = connection;
        evhttp_connection_set_closecb(http, on_close, connection);
        evbuffer_add_cb(bufferevent_get_input(stream), count_input, connection);
        set_timer(connection, all.draining ? 0 : IDLE_MS);
    } else {
        forget(connection);
    }
    bufferevent_decref(stream);
}

static void on_timer(evutil_socket_t unused, short events, void *context)
{
    struct connection *connection = context;

    (void)unused, (void)events;
    if (connection->phase == PHASE_NEW)
        adopt(connection);
    else if (connection->phase == PHASE_RECEIVING)
        cut_off(connection, "its request did not arrive in time");
    else if (connection->phase == PHASE_SENDING)
        cut_off(connection, "its answer was not taken in time");
}

static struct bufferevent *on_accept(struct event_base *base, void *unused)
{
    struct connection *connection = calloc(1, sizeof *connection);

    (void)unused;
    if (connection) {
        connection->stream = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
        connection->timer = evtimer_new(base, on_timer, connection);
    }
    if (!connection || !connection->stream || !connection->timer) {
        log_line(LOG_ERR, "out of memory");
        abort();
    }
    connection->deadline = clock_ms() + RECEIVE_MS;
    bufferevent_incref(connection->stream);
    /* Runs when evhttp has set the stream up, and before anything is read from it. */
    event_active(connection->timer, EV_TIMEOUT, 0);
    all.count++;
    note_change();
    return connection->stream;
}

int connections_start(struct event_base *base, struct error *err)
{
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MIN(files.rlim_max, MAX_FILES);
    if (files.rlim_cur <= SPARE_FILES || setrlimit(RLIMIT_NOFILE, &files) != 0)
        return fail(err, "the limit on open files is too low; raise it to %d", MAX_FILES);
    all.base = base;
    all.most = files.rlim_cur - SPARE_FILES;
    if (all.most < MAX_CONNECTIONS)
        log_line(LOG_NOTICE, "the limit on open files allows only %zu connections at once",
                 all.most);
    return 0;
}

int connections_listen(struct evhttp *http, const char *text, struct error *err)
{
    const unsigned options = LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE;
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM }, *found;
    struct address address;
    char port[sizeof "65535"];

    if (address_parse(&address, text, err) != 0)
        return -1;
    snprintf(port, sizeof port, "%hu", address.port);
    int cause = getaddrinfo(address.host, port, &hints, &found);
    if (cause != 0)
        return fail(err, "cannot listen on %s: %s", text, gai_strerror(cause));
    struct evconnlistener *listener = evconnlistener_new_bind(
        all.base, NULL, NULL, options, MAX_CONNECTIONS, found->ai_addr, (int)found->ai_addrlen);
    freeaddrinfo(found);
    if (!listener || !evhttp_bind_listener(http, listener))
        return fail_errno(err, "cannot listen on %s", text);
    all.listeners[all.listener_count++] = listener;
    evhttp_set_bevcb(http, on_accept, NULL);
    return 0;
}

static struct connection *connection_of(struct evhttp_request *http)
{
    struct evhttp_connection *owner = evhttp_request_get_connection(http);

    return owner ? all.by_fd[bufferevent_getfd(evhttp_connection_get_bufferevent(owner))] : NULL;
}

void connection_wait(struct evhttp_request *http)
{
    struct connection *connection = connection_of(http);

    connection->phase = PHASE_WAITING;
    evtimer_del(connection->timer);
    note_change();
}

bool connection_answer(struct evhttp_request *http, size_t size)
{
    struct connection *connection = connection_of(http);

    if (!connection)
        return true;
    connection->phase = PHASE_SENDING;
    set_timer(connection, all.draining ? IDLE_MS : SEND_MS);
    if (size > LARGE_REQUEST_BYTES && all.answer_bytes + size > HELD_FOR_ANSWERS_BYTES)
        return false;
    connection->answer_bytes = size;
    all.answer_bytes += size;
    return true;
}

void connections_drain(void)
{
    all.draining = true;
    for (size_t fd = 0; fd < MAX_FILES; fd++)
        if (all.by_fd[fd] && all.by_fd[fd]->phase == PHASE_RECEIVING)
            cut_off(all.by_fd[fd], NULL);
    note_change();
}

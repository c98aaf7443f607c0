#include "store/remote/exchange.h"

#include <event2/event.h>
#include <event2/http.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "store/remote/protocol.h"

struct attempt {
    struct event_base *base;
    struct answer *answer;
    bool ended, cut_off;
};

static void note_error(enum evhttp_request_error error, void *context)
{
    struct attempt *attempt = context;

    (void)error;
    attempt->cut_off = true;
}

/* Gathers the body in one block as it arrives, so that a large one is never in memory twice. */
static void take_piece(struct evhttp_request *http, void *context)
{
    struct attempt *attempt = context;
    struct evbuffer *body = attempt->answer->body;
    const char *length =
        evhttp_find_header(evhttp_request_get_input_headers(http), "Content-Length");
    const struct bytes piece = body_of(evhttp_request_get_input_buffer(http));

    if (length && evbuffer_get_length(body) == 0)
        evbuffer_expand(body, MIN(strtoull(length, NULL, 10), MAX_PAGED_BYTES));
    evbuffer_add(body, piece.data, piece.size);
}

static void take_answer(struct evhttp_request *http, void *context)
{
    struct attempt *attempt = context;
    struct answer *answer = attempt->answer;

    attempt->ended = true;
    event_base_loopbreak(attempt->base);
    if (!http)
        return;
    const char *seal = evhttp_find_header(evhttp_request_get_input_headers(http), SEAL_HEADER);
    answer->status = evhttp_request_get_response_code(http);
    answer->seal = seal ? strdup(seal) : NULL;
}

static int post(struct attempt *attempt, struct evhttp_connection *connection,
                const struct server *server, const struct message *request, const char *seal)
{
    struct evhttp_request *http = evhttp_request_new(take_answer, attempt);

    if (!http)
        return -1;
    struct evkeyvalq *headers = evhttp_request_get_output_headers(http);
    evhttp_request_set_chunked_cb(http, take_piece);
    evhttp_request_set_error_cb(http, note_error);
    evhttp_add_header(headers, "Host", server->address);
    evhttp_add_header(headers, "Connection", "close");
    evhttp_add_header(headers, SEAL_HEADER, seal);
    evbuffer_add_reference(evhttp_request_get_output_buffer(http), request->body.data,
                           request->body.size, NULL, NULL);
    return evhttp_make_request(connection, http, EVHTTP_REQ_POST, request->subject);
}

static int converse(struct attempt *attempt, const struct server *server,
                    const struct message *request, const char *seal, struct error *err)
{
    struct timeval deadline = { server->timeout_ms / 1000, server->timeout_ms % 1000 * 1000 };
    struct address address;

    if (address_parse(&address, server->address, err) < 0)
        return -1;
    struct evhttp_connection *connection =
        evhttp_connection_base_new(attempt->base, NULL, address.host, address.port);
    if (!connection)
        return fail(err, "out of memory");
    evhttp_connection_set_max_headers_size(connection, MAX_HEADER_BYTES);
    evhttp_connection_set_max_body_size(connection, MAX_PAGED_BYTES);
    /* Replaces libevent's own limits on silence, so that only the deadline counts. */
    evhttp_connection_set_timeout(connection, (int)deadline.tv_sec + 2);

    event_base_loopexit(attempt->base, &deadline);
    bool posted = post(attempt, connection, server, request, seal) == 0;
    if (posted && !attempt->ended)
        event_base_dispatch(attempt->base);
    evhttp_connection_free(connection);

    if (attempt->answer->status)
        return 0;
    if (posted && !attempt->ended)
        return fail(err, "no answer within %g s", server->timeout_ms / 1000.0);
    if (attempt->cut_off)
        return fail(err, "the connection failed or was cut off; check Server, and its log");
    return fail(err, "cannot connect; check that it is running, and Server in the configuration");
}

/* libevent writes with writev, so a server that has gone would end this process. */
static void hold_sigpipe(sigset_t *pipe_only, sigset_t *before)
{
    sigemptyset(pipe_only);
    sigaddset(pipe_only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, pipe_only, before);
}

static void discard_sigpipe(const sigset_t *pipe_only, const sigset_t *before)
{
    sigtimedwait(pipe_only, NULL, &(struct timespec){ 0 });
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

int exchange(const struct server *server, const struct message *request, const char *seal,
             struct answer *answer, struct error *err)
{
    sigset_t pipe_only, before;

    *answer = (struct answer){ .body = evbuffer_new() };
    struct attempt attempt = { .base = answer->body ? event_base_new() : NULL, .answer = answer };
    if (!attempt.base)
        return fail_errno(err, "cannot start an event loop");
    hold_sigpipe(&pipe_only, &before);
    int outcome = converse(&attempt, server, request, seal, err);
    discard_sigpipe(&pipe_only, &before);
    event_base_free(attempt.base);
    return outcome;
}

void answer_free(struct answer *answer)
{
    free(answer->seal);
    if (answer->body)
        evbuffer_free(answer->body);
}

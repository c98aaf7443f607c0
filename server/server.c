#include "server/server.h"

#include <event2/bufferevent.h>
#include <string.h>

#include "common/clock.h"
#include "server/connections.h"
#include "server/metrics.h"
#include "server/queries.h"
#include "server/uploads.h"

static struct evhttp *service, *scrapes;

static const char *content_type(const struct request *request)
{
    if (request->status != REPLY_OK && request->status != REPLY_PAGES)
        return "text/plain; charset=utf-8";
    return request->kind == REQUEST_METRICS ? "text/plain; version=0.0.4; charset=utf-8"
                                            : "application/octet-stream";
}

static void request_free(struct request *request)
{
    if (request->answer)
        evbuffer_free(request->answer);
    if (request->done)
        event_free(request->done);
    free(request->answer_seal);
    free(request);
}

static void send_answer(evutil_socket_t unused, short events, void *context)
{
    struct request *request = context;
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request->http);
    const size_t memory = request->answer_is_file ? 0 : evbuffer_get_length(request->answer);

    (void)unused, (void)events;
    if (!connection_answer(request->http, memory))
        request_refuse(request, REPLY_TRY_LATER, "the server holds too many answers; try again");
    else if (request->answer_seal)
        evhttp_add_header(headers, SEAL_HEADER, request->answer_seal);
    evhttp_add_header(headers, "Content-Type", content_type(request));
    evhttp_add_header(headers, "Connection", "close");
    tallies.waiting_requests--;
    metrics_count_answer(request);
    evhttp_send_reply(request->http, (int)request->status, NULL, request->answer);
    request_free(request);
}

static struct request *request_new(struct evhttp_request *http)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(http);
    struct request *request = calloc(1, sizeof *request);

    if (!request)
        return NULL;
    *request = (struct request){
        .kind = REQUEST_UNKNOWN,
        .route = evhttp_request_get_uri(http),
        .socket = bufferevent_getfd(evhttp_connection_get_bufferevent(connection)),
        .body = body_of(evhttp_request_get_input_buffer(http)),
        .arrival = clock_ms(),
        .uid = (uid_t)-1,
        .answer = evbuffer_new(),
        .http = http,
        .done = evtimer_new(evhttp_connection_get_base(connection), send_answer, request),
    };
    char *peer;
    evhttp_connection_get_peer(connection, &peer, &(uint16_t){ 0 });
    snprintf(request->peer, sizeof request->peer, "%s", peer);
    if (request->answer && request->done)
        return request;
    request_free(request);
    return NULL;
}

static void route_service(struct request *request)
{
    request->seal =
        evhttp_find_header(evhttp_request_get_input_headers(request->http), SEAL_HEADER);
    if (!request_route(request))
        send_answer(-1, 0, request);
    else if (request->kind == REQUEST_UPLOAD)
        uploads_add(request);
    else
        queries_add(request);
}

static void route_scrape(struct request *request)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request->http));

    if (path && strcmp(path, ROUTE_METRICS) == 0) {
        request->kind = REQUEST_METRICS;
        queries_add(request);
    } else {
        request_refuse(request, REPLY_NOT_FOUND, "only " ROUTE_METRICS " is served here");
        send_answer(-1, 0, request);
    }
}

static void on_request(struct evhttp_request *http, void *owner)
{
    struct request *request = request_new(http);

    if (!request) {
        evhttp_send_error(http, REPLY_TRY_LATER, NULL);
        return;
    }
    connection_wait(http);
    tallies.waiting_requests++;
    if (owner == service)
        route_service(request);
    else
        route_scrape(request);
}

static int serve(struct evhttp **http, struct event_base *base, const char *address,
                 enum evhttp_cmd_type method, struct error *err)
{
    *http = evhttp_new(base);
    if (!*http)
        return fail(err, "out of memory");
    evhttp_set_allowed_methods(*http, (uint16_t)method);
    evhttp_set_max_headers_size(*http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(*http, method == EVHTTP_REQ_POST ? BUNDLE_MAX_BYTES : 0);
    evhttp_set_gencb(*http, on_request, *http);
    return connections_listen(*http, address, err);
}

int server_start(struct event_base *base, const struct config *config, struct error *err)
{
    if (connections_start(base, err) != 0)
        return -1;
    if (serve(&service, base, config->server, EVHTTP_REQ_POST, err) != 0)
        return fail_within(err, "Server");
    if (config->metrics_address[0] &&
        serve(&scrapes, base, config->metrics_address, EVHTTP_REQ_GET, err) != 0)
        return fail_within(err, "MetricsAddress");
    return 0;
}

void server_stop(void)
{
    if (service)
        evhttp_free(service);
    if (scrapes)
        evhttp_free(scrapes);
}

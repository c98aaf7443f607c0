#include "server/request.h"

#include <event2/event.h>
#include <stdarg.h>
#include <string.h>

#include "server/log.h"
#include "server/settings.h"

void request_clear_answer(struct request *request)
{
    evbuffer_drain(request->answer, evbuffer_get_length(request->answer));
    free(request->answer_seal);
    request->answer_seal = NULL;
    request->answer_is_file = false;
}

bool request_refuse(struct request *request, enum reply_status status, const char *format, ...)
{
    va_list arguments;

    request->status = status;
    request_clear_answer(request);
    va_start(arguments, format);
    evbuffer_add_vprintf(request->answer, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_query_route(const char *route)
{
    if (strncmp(route, ROUTE_QUERIES, strlen(ROUTE_QUERIES)) != 0)
        return false;
    const char *name = route + strlen(ROUTE_QUERIES);
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-/");
    return length > 0 && length < MAX_QUERY_NAME && !name[length];
}

bool request_route(struct request *request)
{
    if (strcmp(request->route, ROUTE_BUNDLES) == 0)
        request->kind = REQUEST_UPLOAD;
    else if (is_query_route(request->route))
        request->kind = REQUEST_QUERY;
    else
        return request_refuse(request, REPLY_NOT_FOUND,
                              "no such route; client and server may differ in version");
    if (!request->seal)
        return request_refuse(request, REPLY_UNAUTHENTICATED,
                              "the request has no " SEAL_HEADER " header");
    if (request->kind == REQUEST_QUERY && request->body.size > MAX_PARAMETER_BYTES)
        return request_refuse(request, REPLY_TOO_LARGE, "the parameters are larger than %d MiB",
                              MAX_PARAMETER_BYTES >> 20);
    return true;
}

bool request_authenticate(struct request *request)
{
    struct message message = { .subject = request->route, .body = request->body };
    struct error err;

    if (seal_check(settings_munge_socket(), request->seal, &message, &request->uid, &err) == 0)
        return true;
    log_often("a request from %s: %s", request->peer, err.text);
    return request_refuse(request, REPLY_UNAUTHENTICATED, "%s", err.text);
}

void request_finish(struct request *request)
{
    struct error err;

    if (request->seal && !request->answer_is_file) {
        struct message message = { request->seal, request->status,
                                   .body = body_of(request->answer) };
        request->answer_seal = seal_make(settings_munge_socket(), &message, &err);
        if (!request->answer_seal) {
            log_often("cannot seal an answer: %s", err.text);
            request_refuse(request, REPLY_TRY_LATER, "on the server, %s", err.text);
        }
    }
    event_active(request->done, 0, 0);
}

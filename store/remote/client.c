#include "store/remote/client.h"

#include <ctype.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/remote/exchange.h"
#include "store/remote/pages.h"
#include "store/remote/protocol.h"
#include "store/remote/result.h"

static uid_t find_service_uid(const struct config *config)
{
    char database[sizeof config->database];
    struct stat status;

    if (config->service_user[0]) {
        const struct passwd *account = getpwnam(config->service_user);
        return account ? account->pw_uid : 0;
    }
    /*
     * Trust the database's owner, who can read it anyway. If the file is hidden, take its
     * directory's.
     */
    memcpy(database, config->database, sizeof database);
    if (database[0] && (stat(database, &status) == 0 || stat(dirname(database), &status) == 0))
        return status.st_uid;
    return 0;
}

struct server client_server(const struct config *config, int timeout_ms)
{
    return (struct server){
        .address = config->server,
        .munge_socket = config->munge_socket[0] ? config->munge_socket : NULL,
        .timeout_ms = timeout_ms,
        .service_uid = find_service_uid(config),
    };
}

/* The answer is not authenticated yet, so strip what a terminal would obey. */
static int fail_as_answered(const struct answer *answer, struct error *err)
{
    struct bytes body = body_of(answer->body);
    int length = (int)(body.size < sizeof err->text ? body.size : sizeof err->text);

    fail(err, "%.*s", length, (const char *)body.data);
    for (char *letter = err->text; *letter; letter++)
        if (!isascii(*letter) || iscntrl(*letter))
            *letter = '?';
    if (!answer->seal)
        fail_within(err, "HTTP status %d without a seal", answer->status);
    return -1;
}

static int check_seal(const struct server *server, const char *seal, struct message message,
                      struct error *err)
{
    uid_t sender;

    if (seal_check(server->munge_socket, seal, &message, &sender, err) < 0)
        return fail_within(err, "its answer cannot be trusted");
    if (sender != 0 && sender != server->service_uid && sender != geteuid())
        return fail(err,
                    "the answer is from uid %u, which is neither root nor ServiceUser; "
                    "if mpiacctd runs as that user, set ServiceUser",
                    sender);
    return 0;
}

/* Checks every page before any is used, so that no report is made from half of an answer. */
static int check_answer(const struct server *server, const char *request_seal,
                        const struct answer *answer, struct error *err)
{
    struct bytes rest = body_of(answer->body);
    size_t number = 1;

    if (!answer->seal)
        return fail_as_answered(answer, err);
    if (answer->status != REPLY_PAGES)
        return check_seal(server, answer->seal,
                          (struct message){ request_seal, answer->status, .body = rest }, err);
    for (struct page page; rest.size > 0; number++)
        if (page_take(&rest, &page, err) != 0 ||
            check_seal(server, page.seal, page_message(request_seal, number, page.rows), err) != 0)
            return -1;
    return check_seal(server, answer->seal, page_message(request_seal, number, rest), err);
}

/* Succeeds once the real server has answered, whatever it said. */
static int ask(const struct server *server, const char *route, struct bytes body,
               struct answer *answer, struct error *err)
{
    struct message request = { .subject = route, .body = body };
    char *seal = seal_make(server->munge_socket, &request, err);
    bool answered = seal && exchange(server, &request, seal, answer, err) == 0 &&
                    check_answer(server, seal, answer, err) == 0;

    free(seal);
    return answered ? 0 : -1;
}

enum load_result client_upload(const struct server *server, struct bytes bundle, struct error *err)
{
    struct answer answer = { 0 };
    enum load_result result = LOAD_TRY_LATER;

    if (bundle.size > BUNDLE_MAX_BYTES) {
        fail(err, "the bundle is larger than %d MiB", BUNDLE_MAX_BYTES >> 20);
        return LOAD_REFUSED;
    }
    if (ask(server, ROUTE_BUNDLES, bundle, &answer, err) == 0) {
        if (answer.status == REPLY_OK)
            result = LOAD_STORED;
        else if (answer.status == REPLY_REFUSED)
            result = LOAD_REFUSED;
        if (result != LOAD_STORED)
            fail_as_answered(&answer, err);
        if (answer.status == REPLY_TRY_LATER && strstr(err->text, BUNDLE_TOO_NEW))
            result = LOAD_TOO_NEW;
    }
    answer_free(&answer);
    if (result != LOAD_STORED)
        fail_within(err, "mpiacctd at %s", server->address);
    return result;
}

struct reader {
    const struct query *query;
    bool has_enough;
};

static int pass_row(void *context, const struct row *row)
{
    struct reader *reader = context;

    reader->has_enough = reader->query->on_row(reader->query->context, row) != 0;
    return reader->has_enough;
}

static int read_pages(struct bytes pages, const struct query *query, struct error *err)
{
    struct reader reader = { query, false };

    for (struct page page; pages.size > 0 && !reader.has_enough;)
        if (page_take(&pages, &page, err) != 0 ||
            result_read(page.rows, pass_row, &reader, err) != 0)
            return -1;
    return 0;
}

static int run_query(const struct server *server, const struct query *query, const char *parameters,
                     struct answer *answer, struct error *err)
{
    char route[sizeof ROUTE_QUERIES + MAX_QUERY_NAME];
    struct bytes body = { parameters, strlen(parameters) };

    if (body.size > MAX_PARAMETER_BYTES)
        return fail(err, "the selection is larger than %d MiB; name fewer jobs",
                    MAX_PARAMETER_BYTES >> 20);
    snprintf(route, sizeof route, ROUTE_QUERIES "%s", query->name);
    if (ask(server, route, body, answer, err) < 0)
        return -1;
    if (answer->status == REPLY_PAGES)
        return read_pages(body_of(answer->body), query, err);
    if (answer->status != REPLY_OK)
        return fail_as_answered(answer, err);
    return result_read(body_of(answer->body), query->on_row, query->context, err);
}

/* Returns text to free, or NULL. */
static char *write_parameters(const json_t *parameters)
{
    json_t *all = json_pack("{sb}", PAGES_PARAMETER, true);

    json_object_update(all, (json_t *)parameters);
    char *text = json_dumps(all, JSON_COMPACT);
    json_decref(all);
    return text;
}

int client_query(const struct server *server, const struct query *query, struct error *err)
{
    char *parameters = write_parameters(query->parameters);
    struct answer answer = { 0 };

    if (!parameters)
        return fail(err, "the parameters of query %s cannot be written as JSON", query->name);
    int outcome = run_query(server, query, parameters, &answer, err);
    answer_free(&answer);
    free(parameters);
    return outcome < 0 ? fail_within(err, "mpiacctd at %s", server->address) : 0;
}

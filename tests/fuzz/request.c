/* A route, a newline and a body, from a user who has no jobs, and so may be told of none. */
#include <string.h>

#include "server/queries.h"
#include "store/remote/result.h"
#include "tests/support/synthetic.h"

enum { OWNER = 1001, STRANGER = 1002 };

static struct store *open_store(void)
{
    struct synthetic job = { 7, .uid = OWNER, .nodes = 2, .ranks_per_node = 2,
                             .start = 1800000000 };
    struct error err;
    struct store *store = store_open(":memory:", STORE_WRITE, 0, &err);

    job.user = job.account = job.name = job.app = job.partition = job.halo_name = "secret";
    if (!store || synthetic_load(store, &job, &err) != 0)
        abort();
    return store;
}

static int look_for_secrets(void *is_secret, const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (*(bool *)is_secret && row->values[i].type == VALUE_TEXT &&
            strstr(row->values[i].text, "secret"))
            abort();
    return 0;
}

static void answer(struct request *request, uid_t uid)
{
    static struct store *store;
    bool is_secret = uid != OWNER;
    struct error err;

    store = store ? store : open_store();
    request->answer = evbuffer_new();
    if (request_route(request) && request->kind == REQUEST_QUERY)
        query_answer(store, request, &(struct caller){ uid });
    if (request->status == REPLY_OK &&
        result_read(body_of(request->answer), look_for_secrets, &is_secret, &err) != 0)
        abort();
    evbuffer_free(request->answer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *newline = memchr(data, '\n', size);

    if (!newline)
        return 0;
    char *route = strndup((const char *)data, (size_t)(newline - data));
    struct bytes body = { newline + 1, size - (size_t)(newline + 1 - data) };
    answer(&(struct request){ .route = route, .seal = "", .body = body }, OWNER);
    answer(&(struct request){ .route = route, .seal = "", .body = body }, STRANGER);
    free(route);
    return 0;
}

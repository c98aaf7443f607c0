#include "server/queries.h"

#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/settings.h"
#include "store/remote/result.h"
#include "store/rights.h"

static struct store *stores[QUERY_THREADS];
static struct pool *checkers, *readers;

static void check_query(struct request **requests, size_t count, size_t thread)
{
    (void)count, (void)thread;
    if (request_authenticate(*requests))
        pool_add(readers, *requests);
    else
        request_finish(*requests);
}

void query_answer(struct store *store, struct request *request, const struct caller *caller)
{
    struct result_writer writer = { .output = request->answer };
    json_t *parameters = json_loadb(request->body.data, request->body.size, 0, NULL);
    struct query query = { request->route + strlen(ROUTE_QUERIES), parameters, result_add_row,
                           &writer };
    struct error err;

    request->status = REPLY_OK;
    if (!json_is_object(parameters))
        request_refuse(request, REPLY_BAD_REQUEST, "the parameters are not a JSON object");
    else if (store_query(store, &query, caller, &err) != 0)
        request_refuse(request, REPLY_QUERY_FAILED, "%s", err.text);
    if (result_finish(&writer, &err) != 0)
        request_refuse(request, REPLY_TOO_LARGE, "%s", err.text);
    json_decref(parameters);
}

static void run_query(struct request **requests, size_t count, size_t thread)
{
    struct request *request = *requests;
    int left_ms = clock_ms_left(request->arrival + QUERY_MS, QUERY_MS);
    struct config config;

    (void)count;
    settings_get(&config);
    store_set_query_timeout(stores[thread], left_ms);
    if (left_ms == 0) {
        request_refuse(request, REPLY_TRY_LATER, "the server is busy; try again");
    } else if (request->kind == REQUEST_METRICS) {
        metrics_answer(stores[thread], config.database, request);
    } else {
        struct caller caller = rights_of(&config, request->uid);
        caller.sees_all |= request->uid == geteuid();
        query_answer(stores[thread], request, &caller);
    }
    request_finish(request);
}

int queries_start(const char *database, struct error *err)
{
    static const struct pool_plan checking = { "check-query", 2, .work = check_query };
    static const struct pool_plan reading = { "query", QUERY_THREADS, QUERY_THREADS_PER_USER,
                                              .work = run_query };

    for (size_t i = 0; i < QUERY_THREADS; i++) {
        stores[i] = store_open(database, STORE_READ, WRITER_BUSY_MS, err);
        if (!stores[i])
            return -1;
    }
    readers = pool_start(&reading);
    checkers = pool_start(&checking);
    return 0;
}

void queries_add(struct request *request)
{
    pool_add(request->kind == REQUEST_METRICS ? readers : checkers, request);
}

void queries_stop(void)
{
    pool_stop(checkers);
    pool_stop(readers);
    for (size_t i = 0; i < QUERY_THREADS; i++)
        store_close(stores[i]);
}

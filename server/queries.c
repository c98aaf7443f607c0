#include "server/queries.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/answer.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/scheduler.h"
#include "server/settings.h"
#include "store/rights.h"

enum { JSON_MEMORY_PER_BYTE = 80 }; /* jansson's, for a list of empty objects */

static struct pool *checkers;

/* One for each seat. The last one used is taken first, since it has its statements prepared. */
static struct {
    struct store *items[SMALL_SEATS + MEDIUM_SEATS + LARGE_SEATS];
    size_t count;
    pthread_mutex_t lock;
} idle_stores = { .lock = PTHREAD_MUTEX_INITIALIZER };

static struct store *take_store(void)
{
    pthread_mutex_lock(&idle_stores.lock);
    struct store *store = idle_stores.items[--idle_stores.count];
    pthread_mutex_unlock(&idle_stores.lock);
    return store;
}

static void return_store(struct store *store)
{
    pthread_mutex_lock(&idle_stores.lock);
    idle_stores.items[idle_stores.count++] = store;
    pthread_mutex_unlock(&idle_stores.lock);
}

static bool schedule(struct request *request)
{
    request->memory = request->body.size * JSON_MEMORY_PER_BYTE;
    return scheduler_add(request) ||
           request_refuse(request, REPLY_TRY_LATER,
                          "%d of your queries are waiting already; run fewer at once",
                          WAITING_QUERIES_PER_USER);
}

static void check_query(struct request **requests, size_t count, size_t thread)
{
    struct request *request = *requests;

    (void)count, (void)thread;
    if ((request->kind != REQUEST_METRICS && !request_authenticate(request)) || !schedule(request))
        request_finish(request);
}

static int run_all(struct store *store, struct query query, const struct caller *caller,
                   struct error *err)
{
    const json_t *name;
    size_t index;

    if (store_query(store, &query, caller, err) != 0)
        return -1;
    json_array_foreach (json_object_get(query.parameters, ALSO_PARAMETER), index, name) {
        query.name = json_string_value(name);
        if (!query.name || index >= FURTHER_QUERIES)
            return fail(err, "\"" ALSO_PARAMETER "\" takes a list of up to %d names",
                        FURTHER_QUERIES);
        answer_next_query(query.context, query.name);
        if (store_query(store, &query, caller, err) != 0)
            return -1;
    }
    return 0;
}

void query_answer(struct store *store, struct request *request, const struct caller *caller)
{
    json_t *parameters = json_loadb(request->body.data, request->body.size, 0, NULL);
    struct answer_writer writer =
        answer_begin(request, json_is_true(json_object_get(parameters, PAGES_PARAMETER)));
    struct query query = { request->route + strlen(ROUTE_QUERIES), parameters, answer_add_row,
                           &writer };
    struct error err;

    if (!json_is_object(parameters)) {
        request_refuse(request, REPLY_BAD_REQUEST, "the parameters are not a JSON object");
    } else if (run_all(store, query, caller, &err) == 0) {
        answer_finish(&writer);
    } else {
        answer_discard(&writer);
        request_refuse(request, REPLY_QUERY_FAILED, "%s", err.text);
    }
    json_decref(parameters);
}

static void run_query(struct request *request, struct turn *turn)
{
    struct config config;

    if (!turn_may_go_on(turn, 0))
        return;
    request_clear_answer(request);
    settings_get(&config);
    struct store *store = take_store();
    store_supervise(store, turn_may_go_on, turn);
    if (request->kind == REQUEST_METRICS) {
        metrics_answer(store, config.database, request);
    } else {
        struct caller caller = rights_of(&config, request->uid);
        caller.sees_all |= request->uid == geteuid();
        query_answer(store, request, &caller);
    }
    return_store(store);
}

static void finish_query(struct request *request, enum verdict verdict)
{
    if (verdict == VERDICT_ABANDONED) {
        log_often("stopped %s of uid %u, whose client has gone", request->route, request->uid);
        request_refuse(request, REPLY_TRY_LATER, "the client has closed its connection");
    } else if (verdict == VERDICT_TOO_LONG) {
        request_refuse(request, REPLY_QUERY_FAILED,
                       "the query took longer than %d s while others waited, or %d s in all; "
                       "select fewer jobs",
                       QUERY_FAIR_RUN_MS / MS_PER_SECOND, QUERY_LONGEST_RUN_MS / MS_PER_SECOND);
    } else if (verdict == VERDICT_TOO_LATE) {
        request_refuse(request, REPLY_TRY_LATER,
                       "the server is too busy with large queries or with storing jobs; "
                       "try again, or select fewer jobs");
    } else if (verdict == VERDICT_CLOSING) {
        request_refuse(request, REPLY_TRY_LATER, "the server is stopping; try again");
    }
    request_finish(request);
}

int queries_start(const char *database, struct error *err)
{
    static const struct pool_plan checking = { "check-query", 2, .work = check_query };
    static const struct schedule reading = {
        .sizes = { [QUERY_SMALL] = { SMALL_SEATS, .seats_per_user = 2, SMALL_CPU_MS },
                   [QUERY_MEDIUM] = { MEDIUM_SEATS, .seats_per_user = 1, MEDIUM_CPU_MS },
                   [QUERY_LARGE] = { LARGE_SEATS, .seats_per_user = 1 } },
        .fair_run_ms = QUERY_FAIR_RUN_MS,
        .longest_run_ms = QUERY_LONGEST_RUN_MS,
        .wait_ms = QUERY_WAIT_MS,
        .waiting_per_user = WAITING_QUERIES_PER_USER,
        .work = run_query,
        .finish = finish_query,
    };

    while (idle_stores.count < LENGTH(idle_stores.items)) {
        struct store *store = store_open(database, STORE_READ, WRITER_BUSY_MS, err);
        if (!store)
            return -1;
        return_store(store);
    }
    scheduler_start(&reading);
    checkers = pool_start(&checking);
    return 0;
}

void queries_add(struct request *request)
{
    pool_add(checkers, request);
}

void queries_stop(void)
{
    pool_stop(checkers);
    scheduler_stop();
    while (idle_stores.count > 0)
        store_close(take_store());
}

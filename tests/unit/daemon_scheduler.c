/* The scheduler, with made-up queries that run until they are told to end. */
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/memory.h"
#include "server/scheduler.h"
#include "server/wal.h"
#include "store/statement.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

enum { PATIENCE_MS = 120000, NEVER_MS = 10 * PATIENCE_MS, NAP_US = 500, MOST_QUERIES = 16 };

#define EVENTUALLY(condition)                                                                      \
    for (int64_t deadline = clock_ms() + PATIENCE_MS; !(condition); usleep(NAP_US))                \
    assert_true(clock_ms() < deadline)

struct made_query {
    struct request request;
    int client;
    size_t memory;
    struct store *store; /* if set, it holds a snapshot of that while it runs */
    atomic_bool may_end, runs, runs_large, is_finished;
    atomic_int starts, verdict;
};

static struct made_query queries[MOST_QUERIES];
static size_t query_count;
static struct schedule schedule;

static void work(struct request *request, struct turn *turn)
{
    struct made_query *query = (struct made_query *)request;

    query->starts++;
    if (query->store)
        sqlite3_exec(store_handle(query->store), "BEGIN; SELECT count(*) FROM job", 0, 0, 0);
    while (turn_may_go_on(turn, query->memory) && !query->may_end) {
        query->runs = true;
        query->runs_large = request->size == QUERY_LARGE;
        usleep(NAP_US);
    }
    query->runs = query->runs_large = false;
    if (query->store)
        store_rollback(query->store);
}

static void finish(struct request *request, enum verdict verdict)
{
    struct made_query *query = (struct made_query *)request;

    query->verdict = (int)verdict;
    query->is_finished = true;
}

static struct made_query *make_query(uid_t uid)
{
    struct made_query *query = &queries[query_count++];
    int ends[2];

    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    *query = (struct made_query){ { .socket = ends[0], .uid = uid, .arrival = clock_ms() },
                                  .client = ends[1] };
    return query;
}

static struct made_query *add(struct made_query *query)
{
    assert_true(scheduler_add(&query->request));
    return query;
}

static struct made_query *start_large(struct made_query *query)
{
    add(query);
    EVENTUALLY(query->runs_large);
    return query;
}

static void assert_ends(struct made_query *query, enum verdict verdict)
{
    EVENTUALLY(query->is_finished);
    assert_int_equal(query->verdict, verdict);
}

static void assert_small_query_is_answered(uid_t uid)
{
    struct made_query *small = make_query(uid);

    small->may_end = true;
    assert_ends(add(small), VERDICT_GO_ON);
}

static void start(int fair_run_ms, int wait_ms)
{
    schedule = (struct schedule){ { { 1, 1, 5 }, { 1, 1, 10 }, { 2, 1 } },
                                  fair_run_ms,
                                  NEVER_MS,
                                  wait_ms,
                                  .waiting_per_user = 3,
                                  work,
                                  finish };
    scheduler_start(&schedule);
}

static int stop(void **state)
{
    for (size_t i = 0; i < query_count; i++)
        queries[i].may_end = true;
    scheduler_stop();
    for (; query_count > 0; query_count--) {
        assert_true(queries[query_count - 1].is_finished);
        close(queries[query_count - 1].request.socket);
        close(queries[query_count - 1].client);
    }
    return 0;
}

static void large_queries_of_many_users_keep_no_small_one_waiting(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *first = start_large(make_query(1));
    start_large(make_query(2));
    for (uid_t uid = 3; uid < 9; uid++)
        add(make_query(uid));
    assert_small_query_is_answered(9);
    assert_small_query_is_answered(1);
    assert_int_equal(first->starts, 1);
    assert_false(first->is_finished);
}

static void a_second_large_query_of_one_user_waits_for_the_first(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *first = start_large(make_query(1)), *second = add(make_query(1));
    EVENTUALLY(second->starts > 0 && !second->runs);
    start_large(make_query(2));
    assert_false(second->runs_large);
    first->may_end = true;
    EVENTUALLY(second->runs_large);
}

static void a_query_stops_when_its_client_has_gone(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *running = start_large(make_query(1)), *waiting = make_query(1);
    waiting->request.size = QUERY_LARGE;
    shutdown(add(waiting)->client, SHUT_RDWR);
    assert_ends(waiting, VERDICT_ABANDONED);
    shutdown(running->client, SHUT_RDWR);
    assert_ends(running, VERDICT_ABANDONED);
}

static void closing_ends_large_queries_and_answers_small_ones(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *large = start_large(make_query(1));
    scheduler_close();
    assert_ends(large, VERDICT_CLOSING);
    assert_small_query_is_answered(1);
}

static void a_long_query_ends_only_for_the_sake_of_another_user(void **state)
{
    start(1, NEVER_MS);
    struct made_query *first = start_large(make_query(1)), *own = make_query(1);
    own->request.size = QUERY_LARGE;
    own->request.arrival -= NEVER_MS / 2;
    add(own);
    struct made_query *second = start_large(make_query(2)), *other = make_query(3);
    assert_false(first->is_finished);
    shutdown(own->client, SHUT_RDWR);
    assert_ends(own, VERDICT_ABANDONED);

    other->request.size = QUERY_LARGE;
    other->request.arrival -= NEVER_MS / 2;
    start_large(other);
    assert_true(first->verdict == VERDICT_TOO_LONG || second->verdict == VERDICT_TOO_LONG);
}

static void the_queue_is_bounded_in_time_and_for_each_user(void **state)
{
    struct request refused = { .uid = 1 };

    start(NEVER_MS, NEVER_MS);
    start_large(make_query(1));
    for (int i = 0; i < 4; i++) {
        struct made_query *query = make_query(1);
        query->request.size = QUERY_LARGE;
        query->request.arrival -= i == 0 ? NEVER_MS + 1 : 0;
        add(query);
        if (i == 0)
            assert_ends(query, VERDICT_TOO_LATE);
    }
    assert_false(scheduler_add(&refused));
    assert_small_query_is_answered(2);
}

static void two_of_the_largest_bundles_are_never_open_at_once(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *first = make_query(1), *second = make_query(2);
    first->memory = second->memory = CODEC_MAX_MEMORY + BUNDLE_MAX_UNPACKED;
    start_large(first);
    add(second);
    assert_small_query_is_answered(3);
    assert_int_equal(second->starts, 1);
    assert_false(second->runs);
    first->may_end = true;
    EVENTUALLY(second->runs);
}

static void a_query_gives_its_memory_up_for_an_upload(void **state)
{
    start(NEVER_MS, NEVER_MS);
    struct made_query *query = make_query(1);
    size_t held = 0;

    query->memory = CODEC_MAX_MEMORY + BUNDLE_MAX_UNPACKED;
    start_large(query);
    assert_true(memory_demand(&held, UNRESERVED_BYTES + 1, PATIENCE_MS));
    assert_small_query_is_answered(2);
    assert_false(query->runs);
    memory_release(&held);
    EVENTUALLY(query->runs_large);
}

static struct store *start_with_log(void **state)
{
    const char *path = scratch_path(*state, "db");
    struct error err;
    struct store *writer = store_open(path, STORE_WRITE, PATIENCE_MS, &err);

    sqlite3_exec(store_handle(writer), "PRAGMA synchronous = OFF; CREATE TABLE t (x)", 0, 0, 0);
    start(NEVER_MS, NEVER_MS);
    assert_int_equal(wal_start(path, &err), 0);
    return writer;
}

static struct made_query *start_reader(void **state, uid_t uid)
{
    struct made_query *query = make_query(uid);
    struct error err;

    query->store = store_open(scratch_path(*state, "db"), STORE_READ, PATIENCE_MS, &err);
    return start_large(query);
}

static void stop_with_log(struct store *writer)
{
    const size_t count = query_count;

    wal_stop();
    stop(NULL);
    for (size_t i = 0; i < count; i++)
        store_close(queries[i].store);
    store_close(writer);
}

/* A commit for each, as the daemon's writer would. Returns whether the log is still short. */
static bool write_mebibytes(struct store *writer, int mebibytes)
{
    for (int i = 0; i < mebibytes; i++) {
        wal_prepare_write();
        assert_int_equal(
            sqlite3_exec(store_handle(writer), "INSERT INTO t VALUES (zeroblob(1 << 20))", 0, 0, 0),
            SQLITE_OK);
    }
    return wal_prepare_write();
}

static void the_log_is_emptied_between_queries_that_would_overlap(void **state)
{
    struct store *writer = start_with_log(state);
    struct made_query *first = start_reader(state, 1), *second = make_query(2);

    assert_true(write_mebibytes(writer, 14));
    assert_false(write_mebibytes(writer, 30));
    assert_small_query_is_answered(3);

    add(second);
    EVENTUALLY(second->starts > 0 && !second->runs);
    assert_false(second->runs_large);
    assert_true(first->runs_large);
    first->may_end = true;
    EVENTUALLY(second->runs_large);
    assert_true(wal_prepare_write());
    stop_with_log(writer);
}

static void a_full_log_restarts_long_queries_one_at_a_time(void **state)
{
    struct store *writer = start_with_log(state);
    struct made_query *one = start_reader(state, 1), *other = start_reader(state, 2);
    const int starts = one->starts + other->starts;

    write_mebibytes(writer, 49);
    EVENTUALLY(one->starts + other->starts > starts && (one->runs_large || other->runs_large));
    assert_true(wal_prepare_write());
    assert_small_query_is_answered(3);
    assert_int_equal(one->starts + other->starts, starts + 1);

    one->may_end = other->may_end = true;
    assert_ends(one, VERDICT_GO_ON);
    assert_ends(other, VERDICT_GO_ON);
    stop_with_log(writer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(large_queries_of_many_users_keep_no_small_one_waiting, stop),
        cmocka_unit_test_teardown(a_second_large_query_of_one_user_waits_for_the_first, stop),
        cmocka_unit_test_teardown(a_query_stops_when_its_client_has_gone, stop),
        cmocka_unit_test_teardown(closing_ends_large_queries_and_answers_small_ones, stop),
        cmocka_unit_test_teardown(a_long_query_ends_only_for_the_sake_of_another_user, stop),
        cmocka_unit_test_teardown(the_queue_is_bounded_in_time_and_for_each_user, stop),
        cmocka_unit_test_teardown(two_of_the_largest_bundles_are_never_open_at_once, stop),
        cmocka_unit_test_teardown(a_query_gives_its_memory_up_for_an_upload, stop),
        scratch_test(the_log_is_emptied_between_queries_that_would_overlap),
        scratch_test(a_full_log_restarts_long_queries_one_at_a_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/*
 * Ten times the data may cost a query ten times SQLite's steps, and no more. Every file in
 * sql/queries is run on every shape below, so a new query needs nothing here, unless it has a
 * parameter that 1 does not suit, or finds no rows.
 */
#include <stdio.h>
#include <time.h>

#include "store/connection.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { SMALL = 12, LARGE = 10 * SMALL, NOON = 1700049600, DAY = 86400, MOST_QUERIES = 1024 };

/* Linear growth gives a little under 10. */
static const double MOST_GROWTH = 10.5;

/* Always given. Each other parameter is left out, and then set by itself: to 1, or as below. */
static const char usual[] =
    "{\"kind\": 0, \"shift\": 0, \"points\": 8, \"limit\": 100, \"least_share\": 0, \"run\": 1,"
    " \"world\": 1, \"after\": 0, \"first_day\": \"2000-01-01\", \"head_end\": \"2100-01-01\","
    " \"last_day\": \"2100-01-01\", \"node\": \"n1\", \"uids\": \",0,\"}";
static const char not_one[] =
    "{\"comm\": \"halo\", \"by\": \"user\", \"cache\": \"ucp_rcache\", \"world\": null,"
    " \"run\": null, \"worlds\": \"1,\"}";

static const struct synthetic BASE = {
    .job_id = 100, .nodes = 1, .ranks_per_node = 3, .start = NOON, .seconds = 60, .evidence = true
};

static void load(struct store *store, const struct synthetic *job)
{
    struct error err = { "" };

    synthetic_load(store, job, &err);
    assert_string_equal(err.text, "");
}

static void load_steps(struct store *store, uint32_t count)
{
    struct synthetic job = BASE;

    job.steps = count;
    job.hung = job.troubled = true;
    load(store, &job);
}

static void load_array(struct store *store, uint32_t count)
{
    struct synthetic job = BASE;

    job.array_job_id = job.job_id;
    for (; job.array_task_id < count; job.array_task_id++, job.job_id++)
        load(store, &job);
}

static void load_nodes(struct store *store, uint32_t count)
{
    struct synthetic job = BASE;

    job.nodes = count;
    job.leaf_nodes = 2;
    job.ranks_per_node = 16; /* so that a node has as many neighbours at either size */
    job.hung = job.troubled = true;
    load(store, &job);
}

static void load_comms(struct store *store, uint32_t count)
{
    struct synthetic job = BASE;

    job.comms = count;
    job.hung = true;
    load(store, &job);
}

/* Each test has a job beside it, and both cross the same uplinks. */
static void load_tests(struct store *store, uint32_t count)
{
    struct synthetic job = BASE;
    struct bundle bundle;

    job.nodes = 2;
    job.ranks_per_node = 2;
    job.leaf_nodes = 1;
    job.start = (uint64_t)time(NULL) - DAY; /* some queries look at the last week alone */
    for (uint32_t i = 0; i < count; i++, job.start += 2 * job.seconds) {
        struct synthetic beside = job;
        beside.job_id = ++job.job_id;
        load(store, &beside);
        job.job_id++;
        synthetic_node(&job, 1, &bundle);
        must_load(store, &bundle);
        synthetic_node(&job, 0, &bundle);

        struct arena *arena = &bundle.arena;
        struct nettest_run *run =
            nettest_add_run(arena, bundle_nettest(&bundle), "t", NETTEST_LOAD);
        struct nettest_result *result =
            nettest_add_result(arena, run, TEST_ALLREDUCE, 8, UNITS_USEC);
        run->start_ns = bundle.step.start_ns;
        run->end_ns = bundle.step.end_ns;
        result->isolated.avg = 1;
        run->node_count = 3;
        nettest_add_node(arena, run, "n1")->bandwidth = 1;
        nettest_add_node(arena, run, "n2");
        nettest_add_node(arena, run, "n3");
        nettest_add_switch(arena, run, "leaf0", 0);
        nettest_add_congestor(arena, run, CONGESTOR_INCAST);
        nettest_add_congestion(arena, result, CONGESTOR_INCAST);
        *LIST_ADD(arena, &result->nodes) = (struct nettest_node_result){ 0, 1, 2, 3, 4 };
        *LIST_ADD(arena, &run->worst_pairs) = (struct nettest_pair){ 0, 1, 5, 6 };
        must_load(store, &bundle);
    }
}

static const struct shape {
    const char *name;
    void (*load)(struct store *store, uint32_t count);
    const char *select;
} shapes[] = {
    { "steps", load_steps, "{\"jobs\": [{\"id\": 100}]}" },
    { "tasks of an array", load_array, "{\"jobs\": [{\"id\": 100}]}" },
    { "nodes", load_nodes, "{\"last\": true}" },
    { "communicators", load_comms, "{\"last\": true}" },
    { "network tests", load_tests, "{}" },
};

/* Of all statements, since the last call. Table functions and the selection run their own. */
static double steps_taken(struct store *store)
{
    double steps = 0;

    for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(store->db, statement));)
        steps += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, true);
    return steps;
}

static int note_row(void *has_rows, const struct row *row)
{
    *(bool *)has_rows = true;
    return 0;
}

struct trial {
    const struct shape *shape;
    struct store *small, *large;
    const char *query;
    bool *has_rows;
    int *faults;
};

static double steps_of(const struct trial *trial, struct store *store, const json_t *parameters)
{
    const struct query query = { trial->query, parameters, note_row, trial->has_rows };
    struct error err = { "" };

    steps_taken(store);
    store_query(store, &query, &(struct caller){ 0, .sees_all = true }, &err);
    /* Some queries cannot do without a world. */
    if (!json_is_null(json_object_get(parameters, "world")))
        assert_string_equal(err.text, "");
    return steps_taken(store);
}

static void compare(const struct trial *trial, const char *parameter)
{
    json_t *parameters = json_loads(usual, 0, NULL), *values = json_loads(not_one, 0, NULL);
    json_t *value = json_object_get(values, parameter);

    json_object_set_new(parameters, "select", json_loads(trial->shape->select, 0, NULL));
    json_object_set_new(parameters, parameter, value ? json_incref(value) : json_integer(1));

    const double small = steps_of(trial, trial->small, parameters);
    const double large = steps_of(trial, trial->large, parameters);
    *trial->faults += large > MOST_GROWTH * small;
    if (large > MOST_GROWTH * small)
        print_error("%s%s%s takes %.0f steps for %d %s, and %.0f for %d\n", trial->query,
                    *parameter ? " with :" : "", parameter, small, SMALL, trial->shape->name, large,
                    LARGE);
    json_decref(values);
    json_decref(parameters);
}

static void compare_each_way(const struct trial *trial, const char *sql)
{
    json_t *tried = json_loads(usual, 0, NULL);
    char name[64];

    json_object_del(tried, "world");
    json_object_del(tried, "run");
    compare(trial, "");
    for (struct prepared prepared; *sql; sql = prepared.rest) {
        assert_int_equal(store_prepare_text(trial->small, sql, &prepared, &(struct error){ "" }),
                         0);
        for (int i = sqlite3_bind_parameter_count(prepared.statement); i > 0; i--) {
            snprintf(name, sizeof name, "%s",
                     sqlite3_bind_parameter_name(prepared.statement, i) + 1);
            if (!json_object_get(tried, name))
                compare(trial, name);
            json_object_set_new(tried, name, json_true());
        }
    }
    json_decref(tried);
}

static struct store *store_of(const struct shape *shape, uint32_t count)
{
    struct store *store = open_empty_store();
    struct error err;

    assert_int_equal(store_begin(store, &err), 0);
    shape->load(store, count);
    assert_int_equal(store_commit(store, &err), 0);
    return store;
}

static void no_query_grows_faster_than_its_data(void **state)
{
    bool has_rows[MOST_QUERIES] = { false };
    char name[64];
    int faults = 0;

    for (const struct shape *shape = shapes; shape < shapes + LENGTH(shapes); shape++) {
        struct trial trial = {
            shape, store_of(shape, SMALL), store_of(shape, LARGE), name, has_rows, &faults
        };
        for (const struct embedded *file = sql_files; file->name; file++) {
            if (sscanf(file->name, "queries/%63[^.]", name) != 1)
                continue;
            compare_each_way(&trial, embedded_text(sql_files, file->name));
            if (shape == &shapes[LENGTH(shapes) - 1] && !*trial.has_rows) {
                print_error("%s finds no rows in any shape, so it is not tested\n", name);
                faults++;
            }
            trial.has_rows++;
        }
        store_close(trial.small);
        store_close(trial.large);
    }
    assert_int_equal(faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_query_grows_faster_than_its_data),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "store/selection.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/scratch.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, BOB = 1002, NOON = 1800000000, HOUR = 3600 };

static const struct caller ROOT = { 0, true }, AS_ALICE = { ALICE, false };

static void add(struct store *store, struct synthetic job, struct job_facts ids)
{
    struct bundle bundle;

    job.nodes = job.ranks_per_node = 1;
    for (job.step_id = 0; job.step_id < 2; job.step_id++) {
        synthetic_node(&job, 0, &bundle);
        must_load(store, &bundle);
    }
    synthetic_job(&job, &bundle);
    if (ids.array_job_id) {
        bundle.job.array_job_id = ids.array_job_id;
        bundle.job.array_task_id = ids.array_task_id;
    }
    if (ids.het_job_id) {
        bundle.job.het_job_id = ids.het_job_id;
        bundle.job.het_offset = ids.het_offset;
    }
    must_load(store, &bundle);
}

static int fill_store(void **state)
{
    struct store *store = *state = open_empty_store();
    const struct job_facts plain = { 0 };

    add(store, (struct synthetic){ 10, .uid = ALICE, .start = NOON, .name = "old" }, plain);
    add(store, (struct synthetic){ 10, .restart = 1, ALICE, .start = NOON + HOUR, .name = "new" },
        plain);
    add(store, (struct synthetic){ 101, .uid = ALICE, .start = NOON, .name = "task3" },
        (struct job_facts){ .array_job_id = 100, .array_task_id = 3 });
    add(store, (struct synthetic){ 100, .uid = ALICE, .start = NOON, .name = "task4" },
        (struct job_facts){ .array_job_id = 100, .array_task_id = 4 });
    add(store, (struct synthetic){ 200, .uid = ALICE, .start = NOON, .name = "het0" },
        (struct job_facts){ .het_job_id = 200, .het_offset = 0 });
    add(store, (struct synthetic){ 201, .uid = ALICE, .start = NOON, .name = "het1" },
        (struct job_facts){ .het_job_id = 200, .het_offset = 1 });
    add(store,
        (struct synthetic){ 300, .uid = BOB, .start = NOON, .account = "bio", .name = "bob" },
        plain);
    return 0;
}

static int close_store(void **state)
{
    store_close(*state);
    return 0;
}

/* Each selected job's name and steps. Single quotes in select stand for double ones. */
static const char *selected(void **state, const struct caller *caller, const char *select)
{
    struct store *store = *state;
    struct error err;
    char text[256];

    for (size_t i = 0; i <= strlen(select); i++)
        text[i] = (char)(select[i] == '\'' ? '"' : select[i]);
    json_t *json = json_loads(text, 0, NULL);
    assert_non_null(json);
    assert_int_equal(sql_script(store, "select/tables.sql", &err), 0);
    assert_int_equal(store_begin(store, &err), 0);
    assert_int_equal(selection_apply(store, json, caller, &err), 0);
    const char *rows =
        rows_of(store, "SELECT name || ':' || (SELECT group_concat(step_id, '') FROM step"
                       "    WHERE job = job.id AND id IN selected_step)"
                       " FROM job WHERE id IN selected_job ORDER BY name");
    store_rollback(store);
    json_decref(json);
    return rows;
}

static void ids_select_as_in_sacct(void **state)
{
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 100}]}"), "task3:01;task4:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 100, 'task': 3}]}"), "task3:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 101}]}"), "task3:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 200}]}"), "het0:01;het1:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 200, 'het': 1}]}"), "het1:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 300, 'step': 1}]}"), "bob:1");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 300, 'local': true}]}"), "");
}

static void the_latest_run_is_the_default(void **state)
{
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 10}]}"), "new:01");
    assert_string_equal(selected(state, &ROOT, "{'jobs': [{'id': 10}], 'duplicates': true}"),
                        "new:01;old:01");
}

static void every_filter_must_hold(void **state)
{
    assert_string_equal(selected(state, &ROOT, "{'accounts': ['bio', 'art']}"), "bob:01");
    assert_string_equal(selected(state, &ROOT, "{'accounts': ['bio'], 'names': ['new']}"), "");
    assert_string_equal(selected(state, &ROOT, "{'uids': [1002], 'nodes': ['n1']}"), "bob:01");
    assert_string_equal(selected(state, &ROOT, "{'nodes': ['n2']}"), "");
    assert_string_equal(selected(state, &ROOT, "{'start': 1800000601}"), "new:01");
    assert_string_equal(selected(state, &ROOT, "{'end': 1799999999}"), "");
}

static void no_selection_reaches_another_users_job(void **state)
{
    assert_string_equal(selected(state, &AS_ALICE, "{}"),
                        "het0:01;het1:01;new:01;task3:01;task4:01");
    assert_string_equal(selected(state, &AS_ALICE, "{'last': true}"), "het0:01;het1:01");
    assert_string_equal(selected(state, &AS_ALICE, "{'jobs': [{'id': 300}]}"), "");
    assert_string_equal(selected(state, &AS_ALICE, "{'uids': [1002]}"), "");
    assert_string_equal(
        selected(state, &AS_ALICE, "{'uids': [1002], 'caller_uid': 1002, 'caller_sees_all': true}"),
        "");
}

static int keep_worlds(void *worlds, const struct row *row)
{
    *(double *)worlds = row_number(row, "World");
    return 0;
}

/* The last row of "comms" has the number of the last world, which comes from a derived table. */
static int worlds_of(struct store *store, const struct caller *caller, int job)
{
    json_t *parameters = json_pack("{s{s[{si}]}}", "select", "jobs", "id", job);
    double worlds = 0;
    const struct query query = { "comms", parameters, keep_worlds, &worlds };

    assert_int_equal(store_query(store, &query, caller, &(struct error){ "" }), 0);
    json_decref(parameters);
    return (int)worlds;
}

static void a_selection_is_kept_only_while_it_holds(void **state)
{
    const char *path = scratch_path(*state, "db");
    struct error err;
    struct store *writer = store_open(path, STORE_WRITE, 1000, &err);
    struct store *reader = store_open(path, STORE_READ, 1000, &err);
    struct store *const stores[] = { reader, writer };

    for (int task = 1; task <= 3; task++) {
        add(writer, (struct synthetic){ 100 + (uint32_t)task, .uid = BOB, .start = NOON },
            (struct job_facts){ .array_job_id = 100, .array_task_id = (uint64_t)task });
        for (size_t i = 0; i < LENGTH(stores); i++) {
            assert_int_equal(worlds_of(stores[i], &ROOT, 100), 2 * task);
            assert_int_equal(worlds_of(stores[i], &(struct caller){ 0 }, 100), 0);
            assert_int_equal(worlds_of(stores[i], &(struct caller){ BOB }, 100), 2 * task);
            assert_int_equal(worlds_of(stores[i], &AS_ALICE, 100), 0);
            assert_int_equal(worlds_of(stores[i], &ROOT, 101), 2);
            assert_int_equal(worlds_of(stores[i], &ROOT, 100), 2 * task);
            assert_int_equal(worlds_of(stores[i], &ROOT, 100), 2 * task);
        }
    }
    store_close(reader);
    store_close(writer);
}

static void only_a_small_selection_is_kept(void **state)
{
    struct store *store = open_empty_store();
    const char *kept = "SELECT job_id FROM job WHERE id IN selected_job";

    (void)state;
    add(store, (struct synthetic){ 1, .start = NOON }, (struct job_facts){ 0 });
    add(store, (struct synthetic){ 2, .start = NOON }, (struct job_facts){ 0 });
    assert_int_equal(worlds_of(store, &ROOT, 1), 2);
    assert_string_equal(rows_of(store, kept), "1");
    rows_of(store, "CREATE TEMP TABLE ballast AS SELECT zeroblob(9000000)");
    assert_int_equal(worlds_of(store, &ROOT, 2), 2);
    assert_string_equal(rows_of(store, kept), "1");
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_select_as_in_sacct),
        cmocka_unit_test(the_latest_run_is_the_default),
        cmocka_unit_test(every_filter_must_hold),
        cmocka_unit_test(no_selection_reaches_another_users_job),
        scratch_test(a_selection_is_kept_only_while_it_holds),
        cmocka_unit_test(only_a_small_selection_is_kept),
    };

    return cmocka_run_group_tests(tests, fill_store, close_store);
}

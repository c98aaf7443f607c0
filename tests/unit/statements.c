/* Mistakes in a statement that would otherwise go unnoticed. */
#include "store/connection.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, BOB = 1002 };

static int count_row(void *count, const struct row *row)
{
    ++*(int *)count;
    return 0;
}

/* How many rows Alice gets, or -1 if the query is refused. */
static int rows_for_alice(struct store *store, const char *sql)
{
    const struct caller alice = { ALICE };
    struct error err = { "" };
    int count = 0;

    assert_int_equal(store_begin(store, &err), 0);
    int status = store_run_for_caller(store, sql, &(struct query){ "q", NULL, count_row, &count },
                                      &alice, &err);
    store_rollback(store);
    if (status != 0)
        assert_text_contains(err.text, "other users' jobs");
    return status ? -1 : count;
}

static void a_query_that_ignores_the_callers_rights_is_refused(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic job = { 7, .uid = ALICE, .nodes = 1, .ranks_per_node = 2, .start = 9 };
    struct error err;

    assert_int_equal(synthetic_load(store, &job, &err), 0);
    job.uid = job.job_id = BOB;
    assert_int_equal(synthetic_load(store, &job, &err), 0);
    assert_int_equal(store_query(store, &(struct query){ "newest" }, &(struct caller){ 0 }, &err),
                     0);

    assert_int_equal(rows_for_alice(store, "SELECT name FROM job"), -1);
    assert_int_equal(rows_for_alice(store, "SELECT count(*) FROM step"), -1);
    assert_int_equal(rows_for_alice(store, "SELECT * FROM v1_jobs -- selected_job"), -1);
    assert_int_equal(rows_for_alice(store, "SELECT id FROM selected_job; SELECT id FROM job"), -1);
    assert_int_equal(rows_for_alice(store, "SELECT name FROM job WHERE id IN SELECTED_JOB"), 1);
    assert_int_equal(rows_for_alice(store, "SELECT app FROM selected_world"), 1);
    assert_int_equal(
        rows_for_alice(store, "SELECT 1 FROM job WHERE uid = :caller_uid OR :caller_sees_all"), 1);
    store_close(store);
}

static void values_are_bound_by_name(void **state)
{
    struct store *store = open_empty_store();
    const struct value one = sql_integer(1), two = sql_integer(2), three = sql_integer(3);
    const char *file = "load/add_world.sql";
    struct error err;

    assert_int_equal(sql_run(store, file,
                             SQL_BIND({ ":size", three }, { ":key", one }, { ":start_time", two }),
                             &err),
                     0);
    assert_string_equal(rows_of(store, "SELECT key, size FROM world"), "1|3");
    assert_int_equal(sql_run(store, file,
                             SQL_BIND({ ":key", one }, { ":start", two }, { ":size", three }),
                             &err),
                     -1);
    assert_text_contains(err.text, "no value for :start_time");
    assert_int_equal(sql_run(store, file, SQL_BIND({ ":key", one }), &err), -1);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_that_ignores_the_callers_rights_is_refused),
        cmocka_unit_test(values_are_bound_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

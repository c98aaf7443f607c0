#include <errno.h>
#include <semaphore.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "server/database.h"
#include "server/pool.h"
#include "store/local_disk.h"
#include "store/remote/result.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

/* Stands in for the kernel's: /home is NFS, /scratch is Lustre, / is ext4, and nothing else is. */
int statfs(const char *path, struct statfs *system)
{
    system->f_type = strcmp(path, "/home") == 0      ? 0x6969
                     : strcmp(path, "/scratch") == 0 ? 0x0BD00BD0
                     : strcmp(path, "/") == 0        ? 0xEF53
                                                     : 0;
    errno = ENOENT;
    return system->f_type ? 0 : -1;
}

static void a_database_on_a_network_file_system_is_refused(void **state)
{
    struct error err;

    assert_int_equal(database_check_local("/var/lib/new/a.db", &err), 0);
    assert_int_equal(database_check_local("/scratch/a.db", &err), -1);
    assert_text_contains(err.text, "/scratch/a.db is on Lustre");
    assert_int_equal(database_prepare(&(struct config){ .database = "/home/new/a.db" }, &err), -1);
    assert_text_contains(err.text, "/home/new/a.db is on NFS");
}

enum { COLUMNS = 5, ROWS = 30000 };

static const char *const names[COLUMNS] = { "a", "", "c", "d", "é" };

static struct value random_value(uint64_t *random)
{
    static const char *const texts[] = { "", "a|b\n", "ünï" };
    struct value value = { (enum value_type)random_below(random, VALUE_TEXT + 1) };

    if (value.type == VALUE_TEXT)
        value.text = texts[random_below(random, LENGTH(texts))];
    else if (value.type != VALUE_NULL)
        value.integer = (int64_t)random_below(random, UINT64_MAX);
    return value;
}

struct reading {
    uint64_t random;
    size_t rows;
};

static int expect_row(void *context, const struct row *row)
{
    struct reading *reading = context;

    assert_int_equal(row->count, COLUMNS);
    for (size_t i = 0; i < COLUMNS; i++) {
        struct value expected = random_value(&reading->random);
        assert_string_equal(row->names[i], names[i]);
        assert_int_equal(row->values[i].type, expected.type);
        if (expected.type == VALUE_TEXT)
            assert_string_equal(row->values[i].text, expected.text);
        else
            assert_int_equal(row->values[i].integer, expected.integer);
    }
    reading->rows++;
    return 0;
}

static void rows_cross_the_wire_bit_for_bit(void **state)
{
    struct result_writer writer = { .output = evbuffer_new() };
    struct reading reading = { 1 };
    uint64_t random = 1;
    struct error err;

    for (size_t row = 0; row < ROWS; row++) {
        struct value values[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            values[i] = random_value(&random);
        assert_int_equal(result_add_row(&writer, &(struct row){ COLUMNS, names, values }), 0);
    }
    assert_int_equal(result_finish(&writer, &err), 0);
    struct bytes result = body_of(writer.output);
    assert_int_equal(result_read(result, expect_row, &reading, &err), 0);
    assert_int_equal(reading.rows, ROWS);

    result.size--;
    assert_int_equal(result_read(result, expect_row, &(struct reading){ 1 }, &err), -1);
    evbuffer_free(writer.output);
}

static void an_answer_past_the_limit_is_refused(void **state)
{
    struct result_writer writer = { .output = evbuffer_new() };
    struct value value = { VALUE_INTEGER };
    uint64_t random = 1;
    struct error err;

    do
        value.integer = (int64_t)random_below(&random, UINT64_MAX);
    while (result_add_row(&writer, &(struct row){ 1, names, &value }) == 0);
    assert_int_equal(result_finish(&writer, &err), -1);
    assert_text_contains(err.text, "select fewer jobs");
    assert_in_range(evbuffer_get_length(writer.output), MAX_RESULT_BYTES,
                    MAX_RESULT_BYTES + 300000);
    evbuffer_free(writer.output);
}

static int dawdle(void *unused, const struct row *row)
{
    return usleep(100);
}

static void a_query_ends_at_its_deadline(void **state)
{
    struct synthetic job = { .nodes = 1, .ranks_per_node = 2, .start = 1800000000 };
    struct store *store = open_empty_store();
    struct query list = { "list", NULL, dawdle };
    struct error err;

    for (job.job_id = 1; job.job_id < 200; job.job_id++)
        assert_int_equal(synthetic_load(store, &job, &err), 0);
    store_set_query_timeout(store, 1);
    assert_int_equal(store_query(store, &list, &(struct caller){ 0 }, &err), -1);
    assert_text_contains(err.text, "took longer than");
    store_set_query_timeout(store, 0);
    assert_int_equal(store_query(store, &list, &(struct caller){ 0 }, &err), 0);
    store_close(store);
}

enum { GREEDY = 1, MODEST = 2, GREEDY_REQUESTS = 8 };

static sem_t greedy_may_end, modest_served;

static void serve(struct request **requests, size_t count, size_t thread)
{
    if ((*requests)->uid == GREEDY)
        sem_wait(&greedy_may_end);
    else
        sem_post(&modest_served);
    (*requests)->status = REPLY_OK;
}

static void one_user_cannot_take_every_thread(void **state)
{
    static const struct pool_plan plan = { "test", 3, .threads_per_user = 2, .work = serve };
    struct request requests[GREEDY_REQUESTS + 1];
    struct pool *pool = pool_start(&plan);

    sem_init(&greedy_may_end, 0, 0);
    sem_init(&modest_served, 0, 0);
    for (size_t i = 0; i < LENGTH(requests); i++) {
        requests[i] = (struct request){ .uid = i < GREEDY_REQUESTS ? GREEDY : MODEST };
        pool_add(pool, &requests[i]);
    }
    assert_int_equal(sem_timedwait(&modest_served, &(struct timespec){ time(NULL) + 60 }), 0);
    for (size_t i = 0; i < GREEDY_REQUESTS; i++)
        sem_post(&greedy_may_end);
    pool_stop(pool);
    for (size_t i = 0; i < LENGTH(requests); i++)
        assert_int_equal(requests[i].status, REPLY_OK);
}

static void addresses_are_read_or_refused(void **state)
{
    static const char *const bad[] = { "", "host", ":1", "host:", "host:0", "host:65536", "[]:1" };
    struct address address;
    struct error err;

    assert_int_equal(address_parse(&address, "[::1]:6830", &err), 0);
    assert_string_equal(address.host, "::1");
    assert_int_equal(address.port, 6830);
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(address_parse(&address, bad[i], &err), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_database_on_a_network_file_system_is_refused),
        cmocka_unit_test(rows_cross_the_wire_bit_for_bit),
        cmocka_unit_test(an_answer_past_the_limit_is_refused),
        cmocka_unit_test(a_query_ends_at_its_deadline),
        cmocka_unit_test(one_user_cannot_take_every_thread),
        cmocka_unit_test(addresses_are_read_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <errno.h>
#include <sys/vfs.h>

#include "server/answer.h"
#include "server/database.h"
#include "server/limits.h"
#include "store/local_disk.h"
#include "store/remote/pages.h"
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

enum { PAGES = 3 };

static void pages_come_apart_as_they_were_written(void **state)
{
    static const struct page pages[PAGES] = { { "MUNGE:a:", { "x\0y", 3 } },
                                              { "", { "\0", 1 } },
                                              { "MUNGE:c:", { "last", 4 } } };
    struct page page;
    struct error err;
    char *written;
    size_t size;
    FILE *file = open_memstream(&written, &size);

    for (size_t i = 0; i < PAGES; i++)
        page_write(file, &pages[i]);
    fclose(file);
    /* Each takes its seal, a NUL, four bytes and its rows: 16, 6 and 17 bytes. */
    assert_int_equal(size, 39);
    for (size_t length = 0; length <= size; length++) {
        struct bytes rest = { written, length };
        size_t count = 0;
        for (; page_take(&rest, &page, &err) == 0; count++) {
            assert_string_equal(page.seal, pages[count].seal);
            assert_int_equal(page.rows.size, pages[count].rows.size);
            assert_memory_equal(page.rows.data, pages[count].rows.data, page.rows.size);
        }
        assert_int_equal(count, (length >= 16) + (length >= 22) + (length >= 39));
    }
    free(written);
}

static void one_piece_past_the_limit_is_refused(void **state)
{
    struct request request = { .answer = evbuffer_new() };
    struct answer_writer writer = answer_begin(&request, false);
    struct value value = { VALUE_INTEGER };
    uint64_t random = 1;

    do {
        value.integer = (int64_t)random_below(&random, UINT64_MAX);
        assert_in_range(evbuffer_get_length(request.answer), 0, PAGE_BYTES);
    } while (answer_add_row(&writer, &(struct row){ 1, names, &value }) == 0);
    assert_in_range(ftell(writer.file), MAX_RESULT_BYTES, MAX_RESULT_BYTES + 2 * PAGE_BYTES);
    answer_finish(&writer);
    assert_int_equal(request.status, REPLY_TOO_LARGE);
    evbuffer_add(request.answer, "", 1);
    assert_text_contains(body_of(request.answer).data, "larger than 32 MiB; select fewer jobs");
    evbuffer_free(request.answer);
}

static bool allow_up_to(void *most, size_t memory)
{
    return memory < *(size_t *)most;
}

static void a_supervisor_can_stop_a_query_or_refuse_it_a_bundle(void **state)
{
    struct synthetic job = { .nodes = 1, .ranks_per_node = 2, .start = 1800000000 };
    struct store *store = open_empty_store();
    const struct query list = { "list" }, ranks = { "ranks" };
    const struct caller anyone = { .sees_all = true };
    struct error err;
    size_t most = 0;

    for (job.job_id = 1; job.job_id < 200; job.job_id++)
        assert_int_equal(synthetic_load(store, &job, &err), 0);
    store_supervise(store, allow_up_to, &most);
    assert_int_equal(store_query(store, &list, &anyone, &err), -1);
    assert_text_contains(err.text, "was stopped");
    most = 1;
    assert_int_equal(store_query(store, &list, &anyone, &err), 0);
    assert_int_equal(store_query(store, &ranks, &anyone, &err), -1);
    most = UNRESERVED_BYTES;
    assert_int_equal(store_query(store, &ranks, &anyone, &err), 0);
    store_close(store);
}

static void a_bundle_opens_within_the_memory_that_was_foretold(void **state)
{
    const struct synthetic shapes[] = {
        { .nodes = 16, .ranks_per_node = 64, .dense = true },
        { .nodes = 1, .ranks_per_node = 64, .comms = 200 },
        { .nodes = 2, .ranks_per_node = 256, .evidence = true },
    };

    for (size_t i = 0; i < LENGTH(shapes); i++) {
        struct bundle bundle, decoded;
        struct bytes encoded;
        struct error err;
        synthetic_node(&shapes[i], 0, &bundle);
        assert_int_equal(bundle_encode(&bundle, &encoded, &err), 0);
        assert_int_equal(bundle_decode(&decoded, encoded, SECTION_ALL, &err), 0);
        assert_in_range(bundle_memory(encoded, SECTION_ALL), decoded.arena.allocated,
                        5 * decoded.arena.allocated);
        assert_in_range(bundle_memory(encoded, SECTION_FACTS), encoded.size, encoded.size + 16384);
        bundle_free(&decoded);
        bundle_free(&bundle);
    }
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
        cmocka_unit_test(pages_come_apart_as_they_were_written),
        cmocka_unit_test(one_piece_past_the_limit_is_refused),
        cmocka_unit_test(a_supervisor_can_stop_a_query_or_refuse_it_a_bundle),
        cmocka_unit_test(a_bundle_opens_within_the_memory_that_was_foretold),
        cmocka_unit_test(addresses_are_read_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

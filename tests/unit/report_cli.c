/* Job ids, times, numbers and text, as users type and read them. */
#include <locale.h>
#include <math.h>
#include <wchar.h>

#include "report/selection/job_id.h"
#include "report/selection/moment.h"
#include "report/text/text.h"
#include "report/text/units.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

static void assert_ids(const char *text, const char *expected)
{
    json_t *select = json_object(), *wanted = json_loads(expected, 0, NULL);
    struct error err;

    assert_int_equal(job_ids_parse(text, select, &err), 0);
    assert_true(json_equal(json_object_get(select, "jobs"), wanted));
    json_decref(select);
    json_decref(wanted);
}

static void job_ids_are_read_as_sacct_reads_them(void **state)
{
    (void)state;
    assert_ids("7", "[{\"id\":7}]");
    assert_ids(" 7, 8.0,\n", "[{\"id\":7},{\"id\":8,\"step\":0}]");
    assert_ids("7.BATCH,7.extern", "[{\"id\":7,\"step\":-5},{\"id\":7,\"step\":-4}]");
    assert_ids("100_3.1,200+1", "[{\"id\":100,\"task\":3,\"step\":1},{\"id\":200,\"het\":1}]");
    assert_ids("9_[1-4:3,6]",
               "[{\"id\":9,\"task\":1},{\"id\":9,\"task\":4},{\"id\":9,\"task\":6}]");
    assert_ids("l2", "[{\"id\":2,\"local\":true}]");
}

static void what_is_no_job_id_is_refused(void **state)
{
    static const char *const texts[] = {
        "",
        ",",
        "x",
        "-1",
        "7.",
        "7.x",
        "7_",
        "7_[",
        "7_[]",
        "7+1_2",
        "7_[3-1]",
        "7_[1-3:0]",
        "L1_2",
        "last,7",
        "4294967296",
        "7.0.0",
        "last.0",
        "7;8",
        "7_[0-4294967295]",
    };
    struct error err;

    (void)state;
    for (size_t i = 0; i < LENGTH(texts); i++) {
        json_t *select = json_object();
        assert_int_equal(job_ids_parse(texts[i], select, &err), -1);
        json_decref(select);
    }
}

/* By date(1), this is 2025-03-30T12:00:00 in a zone whose summer time began that night. */
static const time_t NOW = 1743328800;

static void times_are_read_in_all_of_saccts_forms(void **state)
{
    static const struct {
        const char *text, *meaning;
    } cases[] = {
        { "2024-02-29", "2024-02-29T00:00:00" },
        { "2025-01-02T03:04", "2025-01-02T03:04:00" },
        { " 2025-01-02 03:04:05\r\n", "2025-01-02T03:04:05" },
        { "0102", "2025-01-02T00:00:00" },
        { "010224-13:14:15", "2024-01-02T13:14:15" },
        { "01.02.24", "2024-01-02T00:00:00" },
        { "1/2-13:14", "2025-01-02T13:14:00" },
        { "08:30", "2025-03-30T08:30:00" },
        { "8:30pm", "2025-03-30T20:30:00" },
        { "12:00:01 AM", "2025-03-30T00:00:01" },
        { "today", "2025-03-30T00:00:00" },
        { "midnight", "2025-03-30T00:00:00" },
        { "Noon", "2025-03-30T12:00:00" },
        { "fika", "2025-03-30T15:00:00" },
        { "teatime", "2025-03-30T16:00:00" },
        { "yesterday", "2025-03-29T00:00:00" },
        { "now", "2025-03-30T12:00:00" },
        { "now+90", "2025-03-30T12:01:30" },
        { "now-5minutes", "2025-03-30T11:55:00" },
        { "now-1day", "2025-03-29T11:00:00" },
        { "now+2weeks", "2025-04-13T12:00:00" },
    };
    static const char *const wrong[] = {
        "",     "2025-02-29",     "13/01",       "24:00",  "123",
        "now-", "now-1fortnight", "2025-01-02T", "today8",
    };
    struct error err;
    time_t moment;

    (void)state;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(moment_parse(cases[i].text, NOW, &moment, &err), 0);
        assert_string_equal(format_moment((double)moment).text, cases[i].meaning);
    }
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_int_equal(moment_parse(wrong[i], NOW, &moment, &err), -1);
}

static void numbers_round_into_the_next_unit(void **state)
{
    (void)state;
    assert_string_equal(format_bytes(1023).text, "1023");
    assert_string_equal(format_bytes(120264288).text, "114.7M");
    assert_string_equal(format_bytes(1048575).text, "1.0M");
    assert_string_equal(format_bytes(NAN).text, "-");
    assert_string_equal(format_count(9999999).text, "9999999");
    assert_string_equal(format_count(999999999).text, "1.0G");
    assert_string_equal(format_seconds(0.99996).text, "1.00s");
    assert_string_equal(format_seconds(-0.0125).text, "-12.5ms");
    assert_string_equal(format_elapsed(93784).text, "1-02:03:04");
    assert_string_equal(format_exact(1e-9).text, "0.000000001");
    assert_string_equal(format_exact(0.1 + 0.2).text, "0.3");
    assert_string_equal(format_exact(100).text, "100");
}

static void any_bytes_become_printable_text_that_fits(void **state)
{
    static const char *const pieces[] = {
        "a", " ", "\n", "\033", "\x9b", "\xc2\x9b", "\xc3", "é", "漢", "\xe2\x80\xae", "\xff", "\t",
    };
    uint64_t seed = 7;

    (void)state;
    for (int round = 0; round < 2000; round++) {
        struct arena arena = { 0 };
        char *text = arena_printf(&arena, "%s", "");
        for (uint64_t left = random_below(&seed, 20); left > 0; left--)
            text = arena_printf(&arena, "%s%s", text, pieces[random_below(&seed, LENGTH(pieces))]);
        text = text_inert(&arena, text);
        size_t width = 1 + random_below(&seed, 12);
        text_cut(text, width);

        wchar_t wide[64];
        assert_in_range(mbstowcs(wide, text, LENGTH(wide)), 0, width);
        assert_in_range(wcswidth(wide, LENGTH(wide)), 0, width);
        assert_null(strstr(text, "\xe2\x80\xae"));
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(job_ids_are_read_as_sacct_reads_them),
        cmocka_unit_test(what_is_no_job_id_is_refused),
        cmocka_unit_test(times_are_read_in_all_of_saccts_forms),
        cmocka_unit_test(numbers_round_into_the_next_unit),
        cmocka_unit_test(any_bytes_become_printable_text_that_fits),
    };

    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    unsetenv("SLURM_TIME_FORMAT");
    tzset();
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Numbers, ranges and limits in sacct's forms, beyond those that a small cluster can show. */
#include <math.h>

#include "common/bundle/slurm_details.h"
#include "report/sacct/tres.h"
#include "report/selection/ranges.h"
#include "report/text/text.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

#define MIB (1024.0 * 1024)

static const struct size_style usual = { 0, true }, unconverted = { 0, false };

static void sizes_take_the_largest_unit_that_loses_nothing(void **state)
{
    assert_string_equal(format_sacct_size(0, 'M', usual).text, "0");
    assert_string_equal(format_sacct_size(1000, 0, usual).text, "1000");
    assert_string_equal(format_sacct_size(205432 * 1024.0, 0, usual).text, "205432K");
    assert_string_equal(format_sacct_size(1536 * MIB, 'M', usual).text, "1.50G");
    assert_string_equal(format_sacct_size(4000 * MIB, 'M', usual).text, "4000M");
    assert_string_equal(format_sacct_size(2 * MIB * MIB, 'M', usual).text, "2T");
    assert_string_equal(format_sacct_size(4096 * MIB, 'M', unconverted).text, "4096M");
    assert_string_equal(format_sacct_size(4096, 0, unconverted).text, "4096");
    assert_string_equal(format_sacct_size(4000 * MIB, 'M', (struct size_style){ 'G', true }).text,
                        "3.91G");
}

static void cpu_time_has_milliseconds_below_an_hour(void **state)
{
    assert_string_equal(format_sacct_cpu_time(0).text, "00:00:00");
    assert_string_equal(format_sacct_cpu_time(1.001).text, "00:01.001");
    assert_string_equal(format_sacct_cpu_time(61.0004).text, "00:01:01");
    assert_string_equal(format_sacct_cpu_time(3599.9999).text, "59:59.999");
    assert_string_equal(format_sacct_cpu_time(3600.5).text, "01:00:00");
    assert_string_equal(format_sacct_cpu_time(90061.5).text, "1-01:01:01");
}

static void resources_are_sorted_and_read(void **state)
{
    static const char list[] = "cpu=8,mem=1.50G,node=2,billing=8,gres/gpu=2,gres/gpumem=3";
    struct arena arena = { 0 };

    assert_string_equal(tres_as_sacct(&arena, list, unconverted),
                        "billing=8,cpu=8,gres/gpu=2,gres/gpumem=3,mem=1536M,node=2");
    assert_true(tres_amount(&arena, list, "mem") == 1536 * MIB);
    assert_true(isnan(tres_amount(&arena, list, "gpu")) && isnan(tres_amount(&arena, NULL, "cpu")));
    arena_free(&arena);
}

static void every_spelling_of_a_limit_gives_its_minutes(void **state)
{
    static const char *const wrong[] = {
        "", "0", "1:", "-5", "1-", "1:2:3:4", "1h", "1-2-3", " 1"
    };
    struct arena arena = { 0 };
    uint64_t seed = 1, minutes;

    for (int round = 0; round < 500; round++) {
        const unsigned days = (unsigned)random_below(&seed, 400),
                       hours = 1 + (unsigned)random_below(&seed, 23);
        const unsigned rest = 1 + (unsigned)random_below(&seed, 59),
                       seconds = (unsigned)random_below(&seed, 60);
        const struct {
            const char *text;
            unsigned minutes;
        } cases[] = {
            { arena_printf(&arena, "%u", rest), rest },
            { arena_printf(&arena, "%u:%02u", rest, seconds), rest + (seconds > 0) },
            { arena_printf(&arena, "%u:%02u:00", hours, rest), 60 * hours + rest },
            { arena_printf(&arena, "%u-%u", days, hours), 1440 * days + 60 * hours },
            { arena_printf(&arena, "%u-0:%u", days, rest), 1440 * days + rest },
            { arena_printf(&arena, "%u-0:0:%u", days, rest), 1440 * days + 1 },
        };
        for (size_t i = 0; i < LENGTH(cases); i++) {
            assert_true(time_limit_parse(cases[i].text, &minutes));
            assert_int_equal(minutes, cases[i].minutes);
        }
    }
    assert_true(time_limit_parse("unlimited", &minutes) && minutes == TIME_UNLIMITED);
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_false(time_limit_parse(wrong[i], &minutes));
    arena_free(&arena);
}

static void ranges_may_be_open_and_in_kibi(void **state)
{
    static const char *const wrong[] = { "", "-4", "8-2", "2-x", "4,5", "99999999999", "4096m" };
    uint64_t least, most;

    assert_true(range_parse("4", &least, &most) && least == 4 && most == 4);
    assert_true(range_parse("1k-2K", &least, &most) && least == 1024 && most == 2048);
    assert_true(range_parse("3-", &least, &most) && least == 3 && most == INT32_MAX);
    for (size_t i = 0; i < LENGTH(wrong); i++)
        assert_false(range_parse(wrong[i], &least, &most));
}

static void a_cut_in_the_middle_keeps_the_end_and_fits(void **state)
{
    char name[] = "world/split#1/cart_sub#12", short_name[] = "row";

    text_cut_middle(name, 13);
    assert_string_equal(name, "worl+t_sub#12");
    text_cut_middle(short_name, 3);
    assert_string_equal(short_name, "row");
    text_cut_middle(short_name, 1);
    assert_string_equal(short_name, "+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_the_largest_unit_that_loses_nothing),
        cmocka_unit_test(cpu_time_has_milliseconds_below_an_hour),
        cmocka_unit_test(resources_are_sorted_and_read),
        cmocka_unit_test(every_spelling_of_a_limit_gives_its_minutes),
        cmocka_unit_test(ranges_may_be_open_and_in_kibi),
        cmocka_unit_test(a_cut_in_the_middle_keeps_the_end_and_fits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

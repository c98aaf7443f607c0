#include "common/ranklist.h"

#include "tests/support/random.h"
#include "tests/support/unit.h"

#define FORMAT(arena, ...)                                                                         \
    ranklist_format(arena, (uint32_t[]){ __VA_ARGS__ }, LENGTH(((uint32_t[]){ __VA_ARGS__ })))

static void runs_and_strides_are_folded(void **state)
{
    struct arena arena = { 0 };

    assert_string_equal(FORMAT(&arena, 0, 1, 2, 3), "0-3");
    assert_string_equal(FORMAT(&arena, 0, 2), "0,2");
    assert_string_equal(FORMAT(&arena, 1, 3, 5, 7, 8), "1-7:2,8");
    assert_string_equal(FORMAT(&arena, 3, 2, 0, 1), "3,2,0-1");
    assert_string_equal(FORMAT(&arena, UINT32_MAX, 0), "4294967295,0");
    arena_free(&arena);
}

static void any_list_survives_formatting(void **state)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct arena arena = { 0 };
        struct ranklist parsed = { 0 };
        uint64_t random = seed << 16;
        uint32_t ranks[64], rank = 0, stride = 1;
        size_t count = 1 + random_below(&random, LENGTH(ranks));

        for (size_t i = 0; i < count; i++) {
            if (random_below(&random, 6) == 0) {
                rank = (uint32_t)(random_next(&random) >> random_below(&random, 64));
                stride = (uint32_t)random_below(&random, 4);
            }
            ranks[i] = rank += stride;
        }
        const char *text = ranklist_format(&arena, ranks, count);
        assert_int_equal(ranklist_parse(&arena, text, count, &parsed), 0);
        assert_int_equal(parsed.ranks.count, count);
        assert_memory_equal(parsed.ranks.items, ranks, count * sizeof *ranks);
        arena_free(&arena);
    }
}

static void other_text_and_long_lists_are_refused(void **state)
{
    const char *texts[] = { "1,",  ",1",         "3-1",   "1-4:0",       "-1",
                            "1 2", "4294967296", "0-100", "0-4000000000" };

    for (size_t i = 0; i < LENGTH(texts); i++) {
        struct arena arena = { 0 };
        struct ranklist list = { 0 };
        assert_int_equal(ranklist_parse(&arena, texts[i], 100, &list), -1);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_and_strides_are_folded),
        cmocka_unit_test(any_list_survives_formatting),
        cmocka_unit_test(other_text_and_long_lists_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

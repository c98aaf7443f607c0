/* Our names for the tests of ucx_perftest. */
#include <string.h>

#include "collector/import/cells.h"
#include "collector/import/perftest.h"

enum { MAX_DESCRIPTION_BYTES = 100 };

/* What -t takes, and what the server then prints, up to any slash. */
static const struct {
    const char *option, *description;
} tests[] = {
    { "tag_lat", "tag match latency" },
    { "tag_bw", "tag match bandwidth" },
    { "tag_sync_lat", "tag sync match latency" },
    { "tag_sync_bw", "tag sync match bandwidth" },
    { "stream_lat", "stream latency" },
    { "stream_bw", "stream bandwidth" },
    { "ucp_am_lat", "am latency" },
    { "ucp_am_bw", "am bandwidth" },
    { "ucp_put_lat", "put latency" },
    { "ucp_put_bw", "put bandwidth" },
    { "ucp_get", "get latency" },
    { "ucp_add", "atomic add bandwidth" },
    { "ucp_fadd", "atomic fetch-and-add latency" },
    { "ucp_swap", "atomic swap latency" },
    { "ucp_cswap", "atomic compare-and-swap latency" },
    { "am_lat", "active message latency" },
    { "am_bw", "active message bandwidth" },
    { "put_lat", "put latency" },
    { "put_bw", "put bandwidth" },
    { "get_bw", "get bandwidth" },
    { "get", "get latency" },
    { "add_lat", "atomic add latency" },
    { "add_mr", "atomic add message rate" },
    { "fadd", "atomic fetch-and-add latency" },
    { "swap", "atomic swap latency" },
    { "cswap", "atomic compare-and-swap latency" },
};

const char *perftest_test_described(struct arena *arena, const char *description)
{
    if (equals_words(description, "tag match latency"))
        return TEST_TAG_LATENCY;
    if (equals_words(description, "tag match bandwidth"))
        return TEST_TAG_BANDWIDTH;
    char *name =
        arena_printf(arena, "ucx-%s", arena_text(arena, description, MAX_DESCRIPTION_BYTES));
    name[strcspn(name, "/")] = '\0';
    for (char *blank = trim(name); (blank = strchr(blank, ' '));)
        *blank = '-';
    return name;
}

const char *perftest_test_named(struct arena *arena, const char *name)
{
    for (size_t index = 0; index < LENGTH(tests); index++)
        if (strcasecmp(name, tests[index].option) == 0)
            return perftest_test_described(arena, tests[index].description);
    if (strcasecmp(name, TEST_TAG_LATENCY) == 0)
        return TEST_TAG_LATENCY;
    return strcasecmp(name, TEST_TAG_BANDWIDTH) == 0 ? TEST_TAG_BANDWIDTH : NULL;
}

static bool is_word_edge(char character)
{
    return strchr("_-/.", character) != NULL;
}

static bool has_word(const char *name, const char *word)
{
    for (const char *found = name; (found = strcasestr(found, word)); found++)
        if ((found == name || is_word_edge(found[-1])) && is_word_edge(found[strlen(word)]))
            return true;
    return false;
}

const char *perftest_test_in_batch(struct arena *arena, const char *name)
{
    for (size_t index = 0; index < LENGTH(tests); index++)
        if (strchr(tests[index].option, '_') && has_word(name, tests[index].option))
            return perftest_test_described(arena, tests[index].description);
    if (has_word(name, "lat"))
        return "ucx-latency";
    return has_word(name, "bw") || has_word(name, "mr") ? "ucx-bandwidth" : NULL;
}

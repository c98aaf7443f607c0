/*
 * usage: cost get|ucp|query [CALLS]
 *
 * Prints the nanoseconds that one call takes, in the fastest of many short rounds: a hit through
 * libucs, a hit through libucp, or mpiacct_rcache().
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

#include "common/clock.h"
#include "include/mpiacct_rcache.h"
#include "tests/ucx/cache.h"

enum { ROUND_CALLS = 10000, DEFAULT_CALLS = 3000000, BYTES = 1 << 20 };

static struct cache cache;
static ucp_context_h context;

static void hit_in_libucs(void)
{
    cache_use(&cache, 0, BYTES);
}

static void hit_in_libucp(void)
{
    static char buffer[BYTES];
    const ucp_mem_map_params_t params = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
        .address = buffer,
        .length = sizeof buffer,
    };
    ucp_mem_h handle;

    if (ucp_mem_map(context, &params, &handle) != UCS_OK)
        errx(1, "ucp_mem_map failed");
    ucp_mem_unmap(context, handle);
}

static void query(void)
{
    struct mpiacct_rcache now;

    if (mpiacct_rcache(&now) != 0 || now.regions != 1)
        errx(1, "the probe does not answer");
}

static double fastest_ns(void (*call)(void), long calls)
{
    uint64_t least = UINT64_MAX;

    for (long round = 0; round < calls / ROUND_CALLS; round++) {
        uint64_t start = clock_wall_ns();

        for (int i = 0; i < ROUND_CALLS; i++)
            call();
        uint64_t took = clock_wall_ns() - start;
        least = took < least ? took : least;
    }
    return (double)least / ROUND_CALLS;
}

int main(int argc, char **argv)
{
    const ucp_params_t params = { .field_mask = UCP_PARAM_FIELD_FEATURES,
                                  .features = UCP_FEATURE_TAG | UCP_FEATURE_RMA };
    void (*call)(void) = hit_in_libucp;

    if (argc < 2)
        errx(2, "usage: cost get|ucp|query [CALLS]");
    if (strcmp(argv[1], "ucp") != 0) {
        cache_create(&cache, "test", NO_LIMIT, NO_LIMIT);
        hit_in_libucs();
        call = strcmp(argv[1], "get") == 0 ? hit_in_libucs : query;
    } else if (ucp_init(&params, NULL, &context) != UCS_OK) {
        errx(1, "ucp_init failed");
    }
    printf("%.2f\n", fastest_ns(call, argc > 2 ? strtol(argv[2], NULL, 10) : DEFAULT_CALLS));
    return 0;
}

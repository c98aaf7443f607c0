/* A seeded generator, so that a failing property test fails again. */
#pragma once

#include "common/hash.h"

static inline uint64_t random_next(uint64_t *state)
{
    return hash_add(0, (*state)++);
}

static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return random_next(state) % limit;
}

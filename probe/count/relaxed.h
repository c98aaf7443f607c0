/* Values that one thread writes while others may read. None of these is a locked instruction. */
#pragma once

#define PEEK(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define POKE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define BUMP(place, amount) POKE(place, PEEK(place) + (amount))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

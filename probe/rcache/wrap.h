/* Wraps a cache's callbacks, to count its events exactly. Only for tested releases of UCX. */
#pragma once

#include "probe/rcache/events.h"

/* Room for any tested release's parameters. */
struct wrap_params {
    _Alignas(word) char bytes[UCX_MAX_SETTINGS_OFFSET + sizeof(struct ucx_settings)];
};

/*
 * Sets *copy to the parameters with which to create the cache. The result is to be freed once the
 * cache is gone; it is NULL if the cache cannot be wrapped.
 */
struct wrapped *wrap_prepare(const struct library *library, const void *params,
                             struct wrap_params *copy);

/* One thread at a time may call the rest. */
void wrap_attach(struct wrapped *wrapped, struct rcache_dump *dump, const void *cache,
                 const char *name, uint64_t now_ms);

/* Comes before the cache is destroyed. What it deregisters from then on is teardown. */
void wrap_detach(struct wrapped *wrapped);

/* Sets the unreleased bytes of each wrapped cache's record. */
void wrap_sample(void);

/* Stops counting, in a child whose parent still owns the dump. */
void wrap_forget_all(void);

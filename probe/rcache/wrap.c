#include "probe/rcache/wrap.h"

#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "probe/rcache/record.h"
#include "probe/runtime/text.h"

static struct wrapped *attached;

struct wrapped *wrap_prepare(const struct library *library, const void *params,
                             struct wrap_params *copy)
{
    const struct abi *abi = library->abi;
    struct wrapped *wrapped = abi && abi_fits(abi, params) ? calloc(1, sizeof *wrapped) : NULL;
    if (!wrapped)
        return NULL;

    struct ucx_settings settings = *abi_settings(abi, params);
    wrapped->library = library;
    wrapped->operations = settings.operations;
    wrapped->context = settings.context;
    settings.operations = &events_operations;
    settings.context = wrapped;
    memcpy(copy->bytes, params, abi->settings_offset);
    memcpy(copy->bytes + abi->settings_offset, &settings, sizeof settings);
    return wrapped;
}

static uint32_t choose_flags(const struct wrapped *wrapped, const char *name)
{
    const struct abi *abi = wrapped->library->abi;
    uint32_t flags = wrapped->unreleased ? 0 : RCACHE_DUMP_NO_BACKLOG;

    if (abi->stacked && starts_with(name, "ucp_"))
        flags |= RCACHE_DUMP_STACKED;
    /* Do not watch XPMEM's caches: it always calls get, and they would slow every lookup. */
    if (abi->inline_hits && !starts_with(name, "xpmem"))
        flags |= events_watch(wrapped) ? RCACHE_DUMP_INLINE_HITS : RCACHE_DUMP_NO_HITS;
    return flags;
}

void wrap_attach(struct wrapped *wrapped, struct rcache_dump *dump, const void *cache,
                 const char *name, uint64_t now_ms)
{
    const struct ucx_settings *settings = abi_settings(wrapped->library->abi, cache);
    const uint64_t limits[RCACHE_LEVELS] = {
        [RCACHE_REGIONS] = record_limit(settings->max_regions),
        [RCACHE_BYTES] = record_limit(settings->max_size),
        [RCACHE_UNRELEASED] = record_limit(settings->max_unreleased),
    };
    struct rcache_dump_cache *record = record_claim(dump, name, limits, now_ms);

    wrapped->dump = dump;
    wrapped->clock_offset_ms = (int64_t)now_ms - clock_ms();
    wrapped->cache = cache;
    wrapped->unreleased = abi_unreleased(cache);
    wrapped->owner = record->live == 1 ? events_thread() : NULL;
    wrapped->record = record;
    record->flags |= choose_flags(wrapped, name);
    wrapped->next = attached;
    attached = wrapped;
}

void wrap_detach(struct wrapped *wrapped)
{
    struct wrapped **link = &attached;

    while (*link != wrapped)
        link = &(*link)->next;
    *link = wrapped->next;
    events_unwatch(wrapped);
    wrapped->closing = true;
}

void wrap_sample(void)
{
    for (const struct wrapped *wrapped = attached; wrapped; wrapped = wrapped->next)
        wrapped->record->unreleased = 0;
    for (const struct wrapped *wrapped = attached; wrapped; wrapped = wrapped->next) {
        struct rcache_dump_cache *record = wrapped->record;

        if (!wrapped->unreleased)
            continue;
        record->unreleased += __atomic_load_n(wrapped->unreleased, __ATOMIC_RELAXED);
        record_raise(&record->peak_unreleased, record->unreleased);
    }
}

void wrap_forget_all(void)
{
    for (; attached; attached = attached->next) {
        events_unwatch(attached);
        attached->record = NULL;
    }
}

#include "probe/rcache/events.h"

#include "common/clock.h"
#include "probe/rcache/exported.h"
#include "probe/rcache/memory.h"
#include "probe/rcache/record.h"

/* One call of ucs_rcache_get. They nest where one cache registers through another. */
struct request {
    const struct wrapped *wrapped;
    bool tried, registered;
};

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    struct request *request;
    /* The last page table lookup that was counted as an inlined cache hit. */
    const struct wrapped *hit_cache;
    word hit_address, hit_end;
} thread;

enum { MAX_WATCHED = 32 };

static struct {
    _Atomic word cache;
    _Atomic(const struct wrapped *) wrapped;
} watched[MAX_WATCHED];
static atomic_int watched_count;

const void *events_thread(void)
{
    return &thread;
}

bool events_watch(const struct wrapped *wrapped)
{
    for (int i = 0; i < MAX_WATCHED; i++) {
        if (watched[i].cache)
            continue;
        watched[i].wrapped = wrapped;
        watched[i].cache = (word)wrapped->cache;
        if (i >= watched_count)
            watched_count = i + 1;
        return true;
    }
    return false;
}

void events_unwatch(const struct wrapped *wrapped)
{
    for (int i = 0; i < watched_count; i++)
        if (watched[i].wrapped == wrapped)
            watched[i].cache = 0;
}

static uint64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Also records a sign of life, so that a killed process's rates are over its true lifetime. */
static void count_time(const struct wrapped *wrapped, uint64_t start_ns)
{
    uint64_t end_ns = now_ns();

    wrapped->record->register_ns += end_ns - start_ns;
    record_raise(&wrapped->record->seen_ms, end_ns / NS_PER_MS + wrapped->clock_offset_ms);
}

static inline void count_hit(const struct wrapped *wrapped)
{
    struct rcache_dump_cache *record = wrapped->record;

    if (wrapped->owner != &thread) {
        atomic_fetch_add_explicit(&record->other_hits, 1, memory_order_relaxed);
        return;
    }
    uint64_t hits = atomic_load_explicit(&record->owner_hits, memory_order_relaxed);
    atomic_store_explicit(&record->owner_hits, hits + 1, memory_order_relaxed);
}

/*
 * Unreleased bytes only fall during a get or a deregistration, so sample the peak just before
 * those.
 */
static inline void note_backlog(const struct wrapped *wrapped)
{
    if (wrapped->unreleased)
        record_raise(&wrapped->record->peak_unreleased,
                     __atomic_load_n(wrapped->unreleased, __ATOMIC_RELAXED));
}

static struct request *request_on(const struct wrapped *wrapped)
{
    return thread.request && thread.request->wrapped == wrapped ? thread.request : NULL;
}

static void count_registration(const struct wrapped *wrapped, uint64_t size)
{
    struct rcache_dump_cache *record = wrapped->record;
    uint64_t bytes = atomic_fetch_add(&record->held.bytes, size) + size;

    record_raise(&record->peak_bytes, bytes);
    record_raise(&record->peak_regions, ++record->held.regions);
    record->held.bins[record_bin(size)]++;
    record->registrations[record_bin(size)]++;
    memory_note_growth(wrapped->dump, bytes);
}

static ucx_status on_register(void *context, void *cache, void *argument, struct ucx_region *region,
                              uint16_t flags)
{
    const struct wrapped *wrapped = context;

    if (!wrapped->record)
        return wrapped->operations->mem_reg(wrapped->context, cache, argument, region, flags);

    uint64_t start_ns = now_ns();
    ucx_status status =
        wrapped->operations->mem_reg(wrapped->context, cache, argument, region, flags);
    count_time(wrapped, start_ns);

    struct request *request = request_on(wrapped);
    if (request) {
        request->tried = true;
        request->registered = status == UCX_OK;
    }
    if (status == UCX_OK)
        count_registration(wrapped, region->end - region->start);
    return status;
}

static void count_deregistration(const struct wrapped *wrapped, uint64_t size)
{
    struct rcache_dump_cache *record = wrapped->record;
    const struct request *request = request_on(wrapped);

    record->held.regions--;
    record->held.bytes -= size;
    record->held.bins[record_bin(size)]--;
    if (wrapped->closing) {
        record->retired.regions++;
        record->retired.bytes += size;
        record->retired.bins[record_bin(size)]++;
    } else if (request && request->registered) {
        /* A get drops stale and overlapping regions before it registers, and evicts afterwards. */
        record->evictions++;
    } else {
        record->invalidations++;
    }
}

static void on_deregister(void *context, void *cache, struct ucx_region *region)
{
    const struct wrapped *wrapped = context;

    if (!wrapped->record) {
        wrapped->operations->mem_dereg(wrapped->context, cache, region);
        return;
    }
    note_backlog(wrapped);
    count_deregistration(wrapped, region->end - region->start);

    uint64_t start_ns = now_ns();
    wrapped->operations->mem_dereg(wrapped->context, cache, region);
    count_time(wrapped, start_ns);
}

static void on_third(void *context, word b, word c, word d, word e)
{
    const struct wrapped *wrapped = context;

    wrapped->operations->others[0](wrapped->context, b, c, d, e);
}

static void on_fourth(void *context, word b, word c, word d, word e)
{
    const struct wrapped *wrapped = context;

    wrapped->operations->others[1](wrapped->context, b, c, d, e);
}

const struct ucx_operations events_operations = { on_register,
                                                  on_deregister,
                                                  { on_third, on_fourth } };

static __attribute__((noinline)) void count_miss(const struct wrapped *wrapped, bool failed)
{
    wrapped->record->misses++;
    /* Measure memory only at the first failure: there may be very many. */
    if (failed && wrapped->record->failures++ == 0)
        memory_measure(wrapped->dump);
}

ucx_status ucs_rcache_get(void *cache, word address, word length, word d, word e, word f, word g,
                          word h)
{
    const struct library *library = library_of(__builtin_return_address(0));
    if (!library || !library->get)
        return UCX_UNSUPPORTED;

    const struct wrapped *wrapped = events_find(library, cache);
    if (!wrapped || !wrapped->record)
        return library->get(cache, address, length, d, e, f, g, h);

    /* The lookup just counted as a hit was none: its region held only the buffer's start. */
    if (thread.hit_cache == wrapped) {
        if (address == thread.hit_address && address + length > thread.hit_end)
            wrapped->record->false_hits++;
        thread.hit_cache = NULL;
    }
    note_backlog(wrapped);

    struct request request = { .wrapped = wrapped }, *outer = thread.request;
    thread.request = &request;
    ucx_status status = library->get(cache, address, length, d, e, f, g, h);
    thread.request = outer;

    if (request.tried)
        count_miss(wrapped, !request.registered);
    else if (status == UCX_OK)
        count_hit(wrapped);
    return status;
}

static inline bool holds_table(word cache, const void *table)
{
    return (word)table - cache < UCX_TABLE_WITHIN;
}

static __attribute__((noinline)) const struct ucx_region *
look_up_and_count(const struct wrapped *wrapped, const void *table, word address)
{
    const struct ucx_region *region = wrapped->library->lookup(table, address);

    thread.hit_cache = NULL;
    if (region) {
        count_hit(wrapped);
        thread.hit_cache = wrapped;
        thread.hit_address = address;
        thread.hit_end = region->end;
    }
    return region;
}

const struct ucx_region *ucs_pgtable_lookup(const void *table, word address)
{
    const struct request *request = thread.request;
    if (request && holds_table((word)request->wrapped->cache, table))
        return request->wrapped->library->lookup(table, address);

    for (int i = 0, count = watched_count; i < count; i++)
        if (holds_table(watched[i].cache, table))
            return look_up_and_count(watched[i].wrapped, table, address);

    const struct library *library = library_of(__builtin_return_address(0));
    return library && library->lookup ? library->lookup(table, address) : NULL;
}

#include "probe/count/store.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "common/launch.h"
#include "probe/count/relaxed.h"
#include "probe/runtime/mapping.h"

enum {
    DEFAULT_CAP = 16 << 20,
    GROWTH = 32 << 10,
    /* Kept ready for the overflow row, in case the file system fills up. */
    RESERVE = 64 << 10,
    /* Address space for what totals need past the cap: hundreds of threads under a small one. */
    HEADROOM = 64 << 20,
    /* Under ulimit -v the program may need nearly all of it, so the dump takes this small a part.
     */
    LIMIT_PER_DUMP = 256,
    LEAST_CAPACITY = 512 << 10,
};

struct dump_header *store_header;

static struct mapping mapping;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int errno_outside;
static size_t appended, spent, limits[NEED_TOTALS + 1];

static size_t read_cap(void)
{
    const char *text = getenv(ENV_PROBE_MEMORY);
    const size_t cap = text ? strtoull(text, NULL, 10) : 0;

    return cap ? MIN(cap, (size_t)DUMP_MAX_BYTES - HEADROOM) : DEFAULT_CAP;
}

static size_t allowed_address_space(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    return MAX(limit.rlim_cur / LIMIT_PER_DUMP / GROWTH * GROWTH, LEAST_CAPACITY);
}

bool store_open(const struct dump_header *header)
{
    const size_t capacity = MIN(read_cap() + HEADROOM, allowed_address_space());
    const size_t cap = MIN(read_cap(), capacity / 4 * 3);

    if (!mapping_create(&mapping, DUMP_SUFFIX, header, sizeof *header, GROWTH + RESERVE, capacity))
        return false;
    store_header = mapping.base;
    appended = sizeof *header;
    spent = appended + GROWTH + RESERVE;
    limits[NEED_SPEED] = cap / 8 * 3;
    limits[NEED_REQUEST] = cap / 8 * 3;
    limits[NEED_ROW] = cap / 8 * 5;
    limits[NEED_PEER] = cap / 8 * 7;
    limits[NEED_TOTALS] = SIZE_MAX;
    return true;
}

void store_detach(void)
{
    mapping_detach(&mapping);
    pthread_mutex_init(&lock, NULL);
}

void store_lock(void)
{
    const int saved_errno = errno;

    pthread_mutex_lock(&lock);
    errno_outside = saved_errno;
}

void store_unlock(void)
{
    const int saved_errno = errno_outside;

    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void store_flag(enum dump_flag flag)
{
    /* The seal covers the flags, and a region may still begin after MPI_Finalize. */
    if (!(PEEK(store_header->flags) & flag) && PEEK(store_header->state) != DUMP_FINALIZED)
        __atomic_fetch_or(&store_header->flags, flag, __ATOMIC_RELAXED);
}

bool store_has_room(enum need need)
{
    if (PEEK(spent) < PEEK(limits[need]))
        return true;
    store_flag(need == NEED_TOTALS ? DUMP_LOST : DUMP_FOLDED);
    return false;
}

bool store_can_afford(size_t bytes, enum need need)
{
    return PEEK(spent) + bytes < PEEK(limits[need]);
}

void store_refund(size_t bytes)
{
    __atomic_fetch_sub(&spent, bytes, __ATOMIC_RELAXED);
}

void store_charge(size_t bytes)
{
    __atomic_fetch_add(&spent, bytes, __ATOMIC_RELAXED);
}

void *store_append(enum dump_type type, size_t size, enum need need)
{
    size = roundup(size, DUMP_ALIGNMENT);
    if (!store_has_room(need))
        return NULL;

    const size_t wanted = appended + size + (need == NEED_TOTALS ? 0 : RESERVE);
    if (!mapping_grow(&mapping, roundup(wanted, GROWTH))) {
        for (unsigned lesser = 0; lesser <= MAX(need, NEED_PEER); lesser++)
            POKE(limits[lesser], 0);
        store_has_room(need);
        return NULL;
    }
    struct dump_record *record = store_at((uint32_t)appended);
    *record = (struct dump_record){ type, (uint32_t)size };
    appended += size;
    store_charge(size);
    return record;
}

void store_publish(void)
{
    __atomic_store_n(&store_header->used, (uint32_t)appended, __ATOMIC_RELEASE);
}

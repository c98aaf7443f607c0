#include "probe/count/regions.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/dump/regions.h"
#include "common/hash.h"
#include "common/launch.h"
#include "probe/count/clocks.h"
#include "probe/count/store.h"

enum { LONGEST_NAME = 4096, CUT_MARK_BYTES = sizeof "...12345678" };

struct regions {
    struct map by_name; /* a name's hash to its struct dump_region */
    bool is_full;
};

static unsigned regions_made;

static uint64_t hash_name(const char *name, size_t length)
{
    uint64_t hash = length;

    for (size_t done = 0; done < length; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, name + done, MIN(length - done, sizeof word));
        hash = hash_add(hash, word);
    }
    return hash ? hash : 1;
}

/* Long names that begin alike must stay apart. */
static void store_name(char text[DUMP_NAME_BYTES], const char *name, size_t length, uint64_t hash)
{
    if (length < DUMP_NAME_BYTES)
        memcpy(text, name, length);
    else
        snprintf(text, DUMP_NAME_BYTES, "%.*s...%08" PRIx32, DUMP_NAME_BYTES - CUT_MARK_BYTES, name,
                 (uint32_t)hash);
}

static struct dump_region *find_or_add(struct thread *thread, const char *name, size_t length,
                                       enum need need)
{
    struct regions *regions = thread->regions;
    const uint64_t hash = hash_name(name, length);
    struct dump_region *region = map_find(&regions->by_name, hash);

    if (region || (regions->is_full && need != NEED_TOTALS))
        return region;
    store_lock();
    if (need == NEED_TOTALS ||
        (regions->by_name.count < REGIONS_PER_THREAD && regions_made < REGIONS_PER_RANK))
        region = store_append(DUMP_REGION, sizeof *region, need);
    if (region) {
        regions_made++;
        region->thread = store_offset(thread->record);
        store_name(region->name, name, length, hash);
        store_publish();
    }
    regions->is_full |= !region || !map_put(&regions->by_name, hash, region);
    store_unlock();
    return map_find(&regions->by_name, hash);
}

static bool open_regions(struct thread *thread)
{
    const int saved_errno = errno;
    struct regions *regions = malloc(sizeof *regions);

    if (regions)
        *regions = (struct regions){ .by_name = EMPTY_MAP };
    thread->regions = regions;
    errno = saved_errno;
    return regions != NULL;
}

static struct dump_region *region_of(struct thread *thread, const char *name, size_t max_length)
{
    const size_t length = strnlen(name, MIN(max_length, LONGEST_NAME));

    if (!thread->regions && !open_regions(thread))
        return NULL;
    struct dump_region *region =
        length ? find_or_add(thread, name, length, NEED_ROW)
               : find_or_add(thread, REGION_UNNAMED, strlen(REGION_UNNAMED), NEED_TOTALS);
    return region ? region : find_or_add(thread, REGION_OTHER, strlen(REGION_OTHER), NEED_TOTALS);
}

/* Enters the region with a depth of 1, or leaves it with 0. */
static void cross_border(const struct thread *thread, struct dump_region *region, uint64_t depth)
{
    const struct thread_totals totals = thread_totals(thread);
    const struct dump_reading reading = { dump_region_clock(store_header, clocks_exact()),
                                          totals.mpi_ns, totals.p2p_messages, totals.p2p_bytes,
                                          totals.coll_bytes };

    POKE(region->changing, true);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    dump_reading_add(&region->sum, &reading, depth ? -1 : 1);
    region->depth = depth;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    POKE(region->changing, false);
}

static void begin(const struct thread *thread, struct dump_region *region)
{
    region->calls += !PEEK(store_header->paused_since_ns);
    if (region->depth == 0)
        cross_border(thread, region, 1);
    else
        region->depth++;
}

static void end(const struct thread *thread, struct dump_region *region)
{
    if (region->depth == 0)
        region->unbegun++;
    else if (region->depth == 1)
        cross_border(thread, region, 0);
    else
        region->depth--;
}

bool region_mark(bool begins, const char *name, size_t max_length)
{
    if (!store_header || !PEEK(store_header->world_size))
        return false;

    /* A region around the whole program ends after MPI_Finalize, when counting is off. */
    struct thread *thread = this_thread ? this_thread : thread_self();
    struct dump_region *region = thread ? region_of(thread, name, max_length) : NULL;
    if (region)
        (begins ? begin : end)(thread, region);
    return true;
}

/* Through the kernel, since a call without a name leaves whatever a register held. */
static bool copy_name(char text[DUMP_NAME_BYTES], const void *name)
{
    const int saved_errno = errno;
    const size_t page = (size_t)getpagesize();
    const size_t first = MIN(page - (uintptr_t)name % page, DUMP_NAME_BYTES - 1);
    const struct iovec to = { text, DUMP_NAME_BYTES - 1 };
    /* A piece is copied whole or not at all, and the next page may be absent. */
    const struct iovec from[] = { { (void *)name, first },
                                  { (char *)name + first, to.iov_len - first } };

    memset(text, 0, DUMP_NAME_BYTES);
    process_vm_readv(getpid(), &to, 1, from, 2, 0);
    errno = saved_errno;
    for (const char *character = text; *character; character++)
        if (*character < ' ' || *character > '~')
            return false;
    return *text;
}

void region_mark_by_pcontrol(int level, const void *name)
{
    char text[DUMP_NAME_BYTES];

    if (store_header && store_header->parts & MONITOR_PCONTROL && (level == 1 || level == -1) &&
        name && copy_name(text, name))
        region_mark(level == 1, text, sizeof text);
}

void regions_close(struct thread *thread)
{
    const struct regions *regions = thread->regions;

    for (uint32_t i = 0; regions && i <= regions->by_name.mask; i++) {
        struct dump_region *region = regions->by_name.slots[i].value;
        if (region && region->depth > 0) {
            region->unended += region->depth;
            cross_border(thread, region, 0);
        }
    }
}

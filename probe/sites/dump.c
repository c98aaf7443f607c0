#include "probe/sites/dump.h"

#include <string.h>
#include <sys/param.h>

#include "probe/runtime/mapping.h"

enum { GROWTH = 16 << 10 };

static struct mapping mapping;
static size_t appended;
static bool cannot_grow;

bool sites_dump_open(const struct dump_header *rank)
{
    struct sites_header header = {
        .version = SITES_VERSION,
        .used = sizeof header,
        .pid = rank->pid,
        .rank = rank->rank,
        .start_ns = rank->start_ns,
    };

    memcpy(header.magic, SITES_MAGIC, sizeof header.magic);
    appended = sizeof header;
    return mapping_create(&mapping, SITES_SUFFIX, &header, sizeof header, GROWTH, SITES_MAX_BYTES);
}

void sites_dump_detach(void)
{
    mapping_detach(&mapping);
}

void *sites_dump_append(enum sites_type type, size_t size, size_t limit)
{
    size = roundup(size, SITES_ALIGNMENT);
    if (cannot_grow || appended + size > limit)
        return NULL;
    cannot_grow = !mapping_grow(&mapping, roundup(appended + size, GROWTH));
    if (cannot_grow)
        return NULL;

    struct sites_record *record = (void *)((char *)mapping.base + appended);
    *record = (struct sites_record){ type, (uint32_t)size };
    appended += size;
    return record;
}

void sites_dump_publish(void)
{
    struct sites_header *header = mapping.base;

    __atomic_store_n(&header->used, (uint32_t)appended, __ATOMIC_RELEASE);
}

uint32_t sites_dump_offset(const void *record)
{
    return (uint32_t)((const char *)record - (const char *)mapping.base);
}

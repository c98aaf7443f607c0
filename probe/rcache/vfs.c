#include "probe/rcache/vfs.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe/rcache/record.h"

#define ROOT "/ucs/rcache"
#define SIZES "regions_distribution"

enum { MAX_CACHES = 16, MAX_NAME = 64, MAX_PATH = 192, MAX_TEXT = 64, STRING_BUFFER_WORDS = 32 };

typedef void entry_handler(const char *name, void *context);

static struct {
    const struct library *library;
    ucx_status (*list)(const char *path, entry_handler *on_entry, void *context);
    ucx_status (*read)(const char *path, void *string_buffer);
    void (*init_buffer)(void *string_buffer, char *text, size_t size);
    const char *(*buffer_text)(const void *string_buffer);
} vfs;

/* A cache's VFS directory, and what it last added to its record, which other caches may share. */
static struct directory {
    char name[MAX_NAME];
    struct rcache_dump_cache *record; /* NULL in a free entry */
    uint64_t regions, bytes, bins[RCACHE_DUMP_BINS];
} directories[MAX_CACHES];

static struct {
    unsigned under_way, created;
    bool forked;
} changes;

struct listing {
    char names[RCACHE_DUMP_BINS][MAX_NAME];
    int count;
};

bool vfs_open(const struct library *library)
{
    if (vfs.library || !library->handle)
        return vfs.library == library;

    vfs.list = dlsym(library->handle, "ucs_vfs_path_list_dir");
    vfs.read = dlsym(library->handle, "ucs_vfs_path_read_file");
    vfs.init_buffer = dlsym(library->handle, "ucs_string_buffer_init_fixed");
    vfs.buffer_text = dlsym(library->handle, "ucs_string_buffer_cstr");
    dlerror();
    if (vfs.list && vfs.read && vfs.init_buffer && vfs.buffer_text)
        vfs.library = library;
    return vfs.library != NULL;
}

/* Runs under UCX's spinlock, so it only copies. */
static void add_name(const char *name, void *context)
{
    struct listing *listing = context;

    if (listing->count < RCACHE_DUMP_BINS && strlen(name) < MAX_NAME)
        snprintf(listing->names[listing->count++], MAX_NAME, "%s", name);
}

/* Takes "12", "4M" and "inf". */
static uint64_t parse_amount(const char *text)
{
    static const char units[] = "KMGTPE";
    char *rest;

    if (strncmp(text, "inf", strlen("inf")) == 0)
        return RCACHE_NO_LIMIT;
    uint64_t amount = strtoull(text, &rest, 10);
    if (rest == text)
        return UNKNOWN;

    const char *unit = *rest ? strchr(units, *rest) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (unit)
        rest++;
    if (*rest != '\0' && *rest != '\n')
        return UNKNOWN;
    return amount > COUNT_MAX >> shift ? RCACHE_NO_LIMIT : amount << shift;
}

static uint64_t read_amount(const char *cache, const char *file)
{
    /*
     * Room for a ucs_string_buffer_t, with much to spare, since its size differs between releases.
     */
    word buffer[STRING_BUFFER_WORDS] = { 0 };
    char path[MAX_PATH], text[MAX_TEXT] = "";

    snprintf(path, sizeof path, ROOT "/%.*s/%s", MAX_NAME, cache, file);
    vfs.init_buffer(buffer, text, sizeof text);
    return vfs.read(path, buffer) == UCX_OK ? parse_amount(vfs.buffer_text(buffer)) : UNKNOWN;
}

static void replace(_Atomic uint64_t *sum, uint64_t *share, uint64_t value)
{
    *sum += value - *share;
    *share = value;
}

/* UCX names each bin by its upper bound, a power of two, and the last one "max". */
static void sample_sizes(struct directory *directory)
{
    struct rcache_dump_cache *record = directory->record;
    uint64_t counts[RCACHE_DUMP_BINS] = { 0 }, beyond = UNKNOWN;
    unsigned first = RCACHE_DUMP_BINS, last = 0;
    struct listing bounds = { .count = 0 };
    char path[MAX_PATH];

    snprintf(path, sizeof path, ROOT "/%s/" SIZES, directory->name);
    vfs.list(path, add_name, &bounds);
    for (int i = 0; i < bounds.count; i++) {
        snprintf(path, sizeof path, SIZES "/%.*s/count", MAX_NAME, bounds.names[i]);
        uint64_t count = read_amount(directory->name, path);
        uint64_t bound = parse_amount(bounds.names[i]);

        if (strcmp(bounds.names[i], "max") == 0) {
            beyond = count;
            continue;
        }
        if (count == UNKNOWN || bound == 0 || (bound & (bound - 1)) != 0)
            return;
        unsigned bin = record_bin(bound - 1);
        counts[bin] = count;
        first = bin < first ? bin : first;
        last = bin + 1 > last ? bin + 1 : last;
    }
    if (beyond == UNKNOWN || last == 0 || last >= RCACHE_DUMP_BINS)
        return;

    counts[last] = beyond;
    record->first_bin = first;
    record->last_bin = last;
    for (int bin = 0; bin < RCACHE_DUMP_BINS; bin++)
        replace(&record->held.bins[bin], &directory->bins[bin], counts[bin]);
}

static void sample_directory(struct directory *directory)
{
    struct rcache_dump_cache *record = directory->record;
    uint64_t regions = read_amount(directory->name, "num_regions");
    uint64_t bytes = read_amount(directory->name, "total_size");
    uint64_t queued = count_add(read_amount(directory->name, "gc_list/length"),
                                read_amount(directory->name, "inv_q/length"));

    if (regions == UNKNOWN || bytes == UNKNOWN)
        return;
    replace(&record->held.regions, &directory->regions, regions);
    replace(&record->held.bytes, &directory->bytes, bytes);
    record_raise(&record->peak_regions, record->held.regions);
    record_raise(&record->peak_bytes, record->held.bytes);
    if (queued > record->peak_queued)
        record->peak_queued = queued;
    sample_sizes(directory);
}

void vfs_sample(void)
{
    if (changes.under_way > 0)
        return;
    for (int i = 0; i < MAX_CACHES; i++)
        if (directories[i].record)
            sample_directory(&directories[i]);
}

static void retire(struct directory *directory)
{
    struct rcache_dump_cache *record = directory->record;

    record->held.regions -= directory->regions;
    record->retired.regions += directory->regions;
    record->held.bytes -= directory->bytes;
    record->retired.bytes += directory->bytes;
    for (int bin = 0; bin < RCACHE_DUMP_BINS; bin++) {
        record->held.bins[bin] -= directory->bins[bin];
        record->retired.bins[bin] += directory->bins[bin];
    }
    record_release(record);
    directory->record = NULL;
}

static bool is_listed(const struct listing *listing, const char *name)
{
    for (int i = 0; i < listing->count; i++)
        if (strcmp(listing->names[i], name) == 0)
            return true;
    return false;
}

/* Returns false if the cache is known already, or cannot be read. */
static bool adopt(struct rcache_dump *dump, const char *name, uint64_t now_ms)
{
    struct directory *unused = NULL;

    for (int i = 0; i < MAX_CACHES; i++) {
        if (!directories[i].record)
            unused = &directories[i];
        else if (strcmp(directories[i].name, name) == 0)
            return false;
    }
    if (!unused ||
        count_add(read_amount(name, "num_regions"), read_amount(name, "total_size")) == UNKNOWN)
        return false;

    const uint64_t limits[RCACHE_LEVELS] = {
        [RCACHE_REGIONS] = read_amount(name, "max_regions"),
        [RCACHE_BYTES] = read_amount(name, "max_size"),
        [RCACHE_UNRELEASED] = UNKNOWN,
    };
    *unused = (struct directory){ .record = record_claim(dump, name, limits, now_ms) };
    unused->record->flags |= RCACHE_DUMP_SAMPLED;
    snprintf(unused->name, sizeof unused->name, "%.*s", MAX_NAME - 1, name);
    return true;
}

/* Returns the number of new caches. */
static unsigned discover(struct rcache_dump *dump, uint64_t now_ms)
{
    struct listing caches = { .count = 0 };
    unsigned adopted = 0;

    if (!vfs.library || changes.forked)
        return 0;
    vfs.list(ROOT, add_name, &caches);
    for (int i = 0; i < MAX_CACHES; i++)
        if (directories[i].record && !is_listed(&caches, directories[i].name))
            retire(&directories[i]);
    for (int i = 0; i < caches.count; i++)
        adopted += adopt(dump, caches.names[i], now_ms);
    return adopted;
}

void vfs_pause(void)
{
    changes.under_way++;
}

unsigned vfs_resume(struct rcache_dump *dump, bool created, uint64_t now_ms)
{
    changes.created += created;
    if (--changes.under_way > 0)
        return 0;

    unsigned expected = changes.created, found = discover(dump, now_ms);
    changes.created = 0;
    return expected > found ? expected - found : 0;
}

void vfs_forget_all(void)
{
    /* Inherited caches would be listed as the child's own, so it reads none. */
    changes.forked = vfs.library != NULL;
    changes.under_way = changes.created = 0;
    for (int i = 0; i < MAX_CACHES; i++)
        directories[i].record = NULL;
}

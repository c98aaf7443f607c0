#include "probe/shim/regions.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A process that never calls MPI may begin any number. */
enum { MOST_EARLY_REGIONS = 64, LONGEST_EARLY_NAME = 4096 };

struct early_region {
    struct early_region *outer;
    unsigned depth;
    char name[];
};

/* include/mpiacct.h, and its likes for Fortran and Python, look these up. */
__attribute__((visibility("default"))) void mpiacct_probe_region_begin(const char *name,
                                                                       size_t max_length);
__attribute__((visibility("default"))) void mpiacct_probe_region_end(const char *name,
                                                                     size_t max_length);

static const struct backend *connected;
static _Thread_local struct early_region *innermost;

static size_t early_length(const char *name, size_t max_length)
{
    return strnlen(name, max_length < LONGEST_EARLY_NAME ? max_length : LONGEST_EARLY_NAME);
}

static void begin_early(const char *name, size_t length)
{
    const unsigned depth = innermost ? innermost->depth + 1 : 1;
    struct early_region *region =
        depth <= MOST_EARLY_REGIONS ? calloc(1, sizeof *region + length + 1) : NULL;

    if (!region)
        return;
    *region = (struct early_region){ innermost, depth };
    memcpy(region->name, name, length);
    innermost = region;
}

static void end_early(const char *name, size_t length)
{
    for (struct early_region **link = &innermost; *link; link = &(*link)->outer) {
        struct early_region *region = *link;
        if (strncmp(region->name, name, length) == 0 && !region->name[length]) {
            *link = region->outer;
            free(region);
            return;
        }
    }
}

void regions_begin_early_ones(void)
{
    while (innermost) {
        struct early_region *region = innermost;
        innermost = region->outer;
        connected->mark_region(true, region->name, LONGEST_EARLY_NAME);
        free(region);
    }
}

void regions_connect(const struct backend *backend)
{
    __atomic_store_n(&connected, backend, __ATOMIC_RELEASE);
}

static void mark(bool begins, const char *name, size_t max_length)
{
    const struct backend *backend = __atomic_load_n(&connected, __ATOMIC_ACQUIRE);

    name = name ? name : "";
    if (backend && backend->mark_region(begins, name, max_length))
        return;

    const int saved_errno = errno;
    (begins ? begin_early : end_early)(name, early_length(name, max_length));
    errno = saved_errno;
}

void mpiacct_probe_region_begin(const char *name, size_t max_length)
{
    mark(true, name, max_length);
}

void mpiacct_probe_region_end(const char *name, size_t max_length)
{
    mark(false, name, max_length);
}

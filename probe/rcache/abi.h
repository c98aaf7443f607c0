/* What the probe knows of UCX's binary interface, declared here so that building needs no UCX. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ucs_status_t is a packed enumeration of one byte. */
typedef int8_t ucx_status;
enum { UCX_OK = 0, UCX_UNSUPPORTED = -22 };

/*
 * The parameters of create and get differ between releases, but all are integers or pointers. So
 * forwarding more machine words than any release takes works for every release.
 */
typedef uintptr_t word;
typedef ucx_status ucx_create(const void *params, const char *name, word stats, void **cache, word,
                              word);
typedef ucx_status ucx_get(void *cache, word address, word length, word, word, word, word, word);
typedef void ucx_destroy(void *cache);
typedef const struct ucx_region *ucx_lookup(const void *table, word address);
/* These two are public, and fixed. */
typedef void ucx_get_version(unsigned *major, unsigned *minor, unsigned *release);
typedef ucx_status ucx_init(unsigned major, unsigned minor, const void *params, const void *config,
                            void *context);

/* The rest of this file holds only for the releases that abi_find knows. */

/* The beginning of ucs_rcache_region_t. */
struct ucx_region {
    word start, end;
};

struct ucx_operations {
    ucx_status (*mem_reg)(void *context, void *cache, void *argument, struct ucx_region *region,
                          uint16_t flags);
    void (*mem_dereg)(void *context, void *cache, struct ucx_region *region);
    /* dump_region; from 1.18, merge and dump_region. */
    void (*others[2])(void *context, word, word, word, word);
};

/* The end of ucs_rcache_params_t, of which a cache begins with a copy. */
struct ucx_settings {
    const struct ucx_operations *operations;
    void *context;
    int flags;
    size_t max_regions, max_size, max_unreleased;
};

enum {
    UCX_MAX_SETTINGS_OFFSET = 32,
    UCX_TABLE_WITHIN = 192, /* a cache is larger, and its page table starts below this offset */
};

struct abi {
    unsigned minor;
    size_t settings_offset;
    bool inline_hits; /* libucp looks in the page table itself, and calls get only if that fails */
    bool stacked;     /* see RCACHE_DUMP_STACKED */
};

/* NULL unless the probe was tested on this release. */
const struct abi *abi_find(unsigned major, unsigned minor);

/* Takes parameters or a cache. */
static inline const struct ucx_settings *abi_settings(const struct abi *abi, const void *object)
{
    return (const struct ucx_settings *)((const char *)object + abi->settings_offset);
}

/*
 * Whether params has this layout. Vendors ship snapshots with a release's number but an older
 * layout.
 */
bool abi_fits(const struct abi *abi, const void *params);

/* Where a cache that was just created counts its unreleased bytes, or NULL. */
const size_t *abi_unreleased(const void *cache);

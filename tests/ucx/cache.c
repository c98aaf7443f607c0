#include "tests/ucx/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <ucm/api/ucm.h>
#include <ucp/api/ucp_version.h>
#include <ucs/datastruct/string_buffer.h>
#include <ucs/memory/rcache.h>
#include <ucs/vfs/base/vfs_obj.h>

enum { ALIGNMENT = 4096, BUFFER_SHIFT = 32 };

static void check(ucs_status_t status, const char *call)
{
    if (status == UCS_OK)
        return;
    fprintf(stderr, "%s: %s\n", call, ucs_status_string(status));
    abort();
}

static void *address_of(size_t buffer)
{
    return (void *)((buffer + 1) << BUFFER_SHIFT); /* NOLINT(performance-no-int-to-ptr) */
}

static ucs_status_t on_register(void *context, ucs_rcache_t *rcache, void *argument,
                                ucs_rcache_region_t *region, uint16_t flags)
{
    struct cache *cache = context;

    (void)flags;
    if (rcache != cache->rcache || argument != cache)
        abort();
    if (cache->refuses)
        return UCS_ERR_IO_ERROR;
    if (cache->below)
        cache_use(cache->below, (region->super.start >> BUFFER_SHIFT) - 1,
                  region->super.end - region->super.start);
    cache->registered++;
    return UCS_OK;
}

static void on_deregister(void *context, ucs_rcache_t *rcache, ucs_rcache_region_t *region)
{
    struct cache *cache = context;

    (void)region;
    if (rcache != cache->rcache)
        abort();
    cache->deregistered++;
}

static void on_dump(void *context, ucs_rcache_t *rcache, ucs_rcache_region_t *region, char *text,
                    size_t size)
{
    const struct cache *cache = context;

    (void)rcache, (void)region;
    snprintf(text, size, "of %s", cache->name);
}

#if UCP_API_MINOR >= 18
static void on_merge(void *context, ucs_rcache_t *rcache, void *argument,
                     ucs_rcache_region_t *region)
{
    (void)rcache, (void)region;
    if (argument != context)
        abort();
}
#endif

void cache_create(struct cache *cache, const char *name, size_t max_regions, size_t max_bytes)
{
    static const ucs_rcache_ops_t operations = {
        .mem_reg = on_register,
        .mem_dereg = on_deregister,
        .dump_region = on_dump,
#if UCP_API_MINOR >= 18
        .merge = on_merge,
#endif
    };
    const ucs_rcache_params_t params = {
        .region_struct_size = sizeof(ucs_rcache_region_t),
#if UCP_API_MINOR < 17
        .alignment = ALIGNMENT,
        .max_alignment = ALIGNMENT,
#endif
        .ucm_events = UCM_EVENT_VM_UNMAPPED,
        .ops = &operations,
        .context = cache,
        .max_regions = max_regions,
        .max_size = max_bytes,
        .max_unreleased = NO_LIMIT,
    };

    /* buffer_unmap announces these, so the cache needs none of UCX's memory hooks. */
    ucm_set_external_event(UCM_EVENT_VM_UNMAPPED);
    *cache = (struct cache){ .name = name };
    check(ucs_rcache_create(&params, name, NULL, &cache->rcache), "ucs_rcache_create");
}

void cache_destroy(struct cache *cache)
{
    ucs_rcache_destroy(cache->rcache);
    cache->rcache = NULL;
}

void cache_use(struct cache *cache, size_t buffer, size_t bytes)
{
    ucs_rcache_region_t *region;
    ucs_status_t status = ucs_rcache_get(cache->rcache, address_of(buffer), bytes,
#if UCP_API_MINOR >= 17
                                         ALIGNMENT,
#endif
                                         PROT_READ | PROT_WRITE, cache, &region);

    if (status == UCS_ERR_IO_ERROR && cache->refuses)
        return;
    check(status, "ucs_rcache_get");
    ucs_rcache_region_put(cache->rcache, region);
}

void buffer_unmap(size_t buffer, size_t bytes)
{
    ucm_vm_munmap(address_of(buffer), bytes);
}

unsigned long cache_read(const struct cache *cache, const char *file)
{
    char path[128];
    ucs_string_buffer_t text;

    snprintf(path, sizeof path, "/ucs/rcache/%s/%s", cache->name, file);
    ucs_string_buffer_init(&text);
    check(ucs_vfs_path_read_file(path, &text), path);
    unsigned long number = strtoul(ucs_string_buffer_cstr(&text), NULL, 10);
    ucs_string_buffer_cleanup(&text);
    return number;
}

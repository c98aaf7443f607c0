/* Stands in for the calls that start UCX, and that create and destroy its caches. */
#include <errno.h>
#include <stdlib.h>

#include "probe/rcache/exported.h"
#include "probe/rcache/record.h"
#include "probe/rcache/recorder.h"
#include "probe/rcache/vfs.h"
#include "probe/rcache/wrap.h"

#define NO_VERSION ((struct ucx_version){ 0 })

/* Creates the dump even if no cache follows, so that reports can tell "no cache" from "no UCX". */
ucx_status ucp_init_version(unsigned major, unsigned minor, const void *params, const void *config,
                            void *context)
{
    int saved_errno = errno;
    struct ucx_version version;
    ucx_init *init = library_find_init(__builtin_return_address(0), &version);

    if (init && recorder_wanted() && recorder_lock(version))
        recorder_unlock();
    errno = saved_errno;
    if (!init)
        return UCX_UNSUPPORTED;
    return init(major, minor, params, config, context);
}

/* Returns whether the cache can be recorded at all. */
static bool before_create(struct ucx_version version)
{
    if (!recorder_lock(version))
        return false;
    vfs_pause();
    recorder_unlock();
    return true;
}

/* An untested release may have other parameters, so read them only if the cache was wrapped. */
static void after_create(const struct library *library, bool created, struct wrapped *wrapped,
                         void *const *cache, const char *name)
{
    struct rcache_dump *dump = recorder_lock(NO_VERSION);
    bool has_room = created && recorder_reserve();
    /* UCX's VFS also lists wrapped caches, so use it only for releases that we never wrap. */
    bool sampled = has_room && !library->abi && vfs_open(library);

    if (has_room && wrapped)
        wrap_attach(wrapped, dump, *cache, name, recorder_now());
    else if (created && !sampled)
        dump->unreadable++;
    dump->unreadable += vfs_resume(dump, sampled, recorder_now());
    if (has_room)
        recorder_keep_sampling();
    recorder_unlock();
}

ucx_status ucs_rcache_create(const void *params, const char *name, word stats, void **cache, word e,
                             word f)
{
    const void *caller = __builtin_return_address(0);
    struct library *library = library_of(caller);
    if (!library)
        return UCX_UNSUPPORTED;

    int saved_errno = errno;
    bool recording = recorder_wanted() && before_create(library_identify(library, caller));
    struct wrap_params copy;
    struct wrapped *wrapped = recording ? wrap_prepare(library, params, &copy) : NULL;

    errno = saved_errno;
    ucx_status status = library->create(wrapped ? &copy : params, name, stats, cache, e, f);
    saved_errno = errno;

    if (recording)
        after_create(library, status == UCX_OK, wrapped, cache, name);
    if (status != UCX_OK)
        free(wrapped);
    errno = saved_errno;
    return status;
}

static bool before_destroy(struct wrapped *wrapped)
{
    if (!recorder_peek() || !recorder_lock(NO_VERSION))
        return false;
    recorder_sample();
    if (wrapped && wrapped->record)
        wrap_detach(wrapped);
    vfs_pause();
    recorder_unlock();
    return true;
}

static void after_destroy(const struct wrapped *wrapped)
{
    struct rcache_dump *dump = recorder_lock(NO_VERSION);

    if (wrapped && wrapped->record)
        record_release(wrapped->record);
    dump->unreadable += vfs_resume(dump, false, recorder_now());
    recorder_unlock();
}

void ucs_rcache_destroy(void *cache)
{
    const struct library *library = library_of(__builtin_return_address(0));
    if (!library || !library->destroy)
        return;

    int saved_errno = errno;
    struct wrapped *wrapped = events_find(library, cache);
    bool recording = before_destroy(wrapped);

    errno = saved_errno;
    library->destroy(cache);
    saved_errno = errno;

    if (recording)
        after_destroy(wrapped);
    free(wrapped);
    errno = saved_errno;
}

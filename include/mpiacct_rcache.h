/* The part of <mpiacct.h> that reads UCX's registration caches. It needs no MPI. */
#ifndef MPIACCT_RCACHE_H
#define MPIACCT_RCACHE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value of a figure that cannot be measured on this release of UCX. */
#define MPIACCT_UNKNOWN (~(uint64_t)0)

/* Later releases may add members at the end. */
struct mpiacct_rcache {
    uint64_t regions, bytes;    /* registered now */
    uint64_t evictions, misses; /* since the process started */
};

int mpiacct_probe_rcache(struct mpiacct_rcache *out, size_t size)
    __attribute__((weak, visibility("default")));

/*
 * Sets *out to the figures of the calling process's caches. Returns 0, or -1 if the process is not
 * monitored or has had no cache that can be read. Takes no lock; any thread may call it.
 * On an untested release of UCX, regions and bytes are those of the last sample.
 */
static __inline__ int mpiacct_rcache(struct mpiacct_rcache *out)
{
    out->regions = out->bytes = out->evictions = out->misses = MPIACCT_UNKNOWN;
    return mpiacct_probe_rcache ? mpiacct_probe_rcache(out, sizeof *out) : -1;
}

#ifdef __cplusplus
}
#endif

#endif

/*
 * The part of <mpiacct.h> that reads UCX's registration caches. It needs no MPI, and no library
 * but -ldl before glibc 2.34.
 */
#ifndef MPIACCT_RCACHE_H
#define MPIACCT_RCACHE_H

#include <dlfcn.h>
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

typedef int mpiacct_rcache_reader(struct mpiacct_rcache *out, size_t size);
static mpiacct_rcache_reader *mpiacct_rcache_probe;

/* A weak symbol would not do: in a program that is not position-independent it stays null. */
__attribute__((constructor)) static void mpiacct_rcache_find_probe(void)
{
    mpiacct_rcache_probe =
        __extension__(mpiacct_rcache_reader *) dlsym(NULL, "mpiacct_probe_rcache");
    dlerror();
}

/*
 * Sets *out to the figures of the calling process's caches. Returns 0, or -1 if the process is not
 * monitored or has had no cache that can be read. Takes no lock; any thread may call it.
 * On an untested release of UCX, regions and bytes are those of the last sample.
 */
static __inline__ int mpiacct_rcache(struct mpiacct_rcache *out)
{
    out->regions = out->bytes = out->evictions = out->misses = MPIACCT_UNKNOWN;
    return mpiacct_rcache_probe ? mpiacct_rcache_probe(out, sizeof *out) : -1;
}

#ifdef __cplusplus
}
#endif

#endif

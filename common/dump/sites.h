/*
 * A rank's call sites: all that probe/sites and the collector share.
 *
 * As in the MPI dump, a header is followed by records that are only appended, so a copy taken at
 * any moment is valid. An address belongs to the last object before its stack that spans it.
 */
#pragma once

#include <stdint.h>

#include "common/hash.h"

#define SITES_SUFFIX ".sites"
#define SITES_MAGIC "mpiacctS"

enum {
    SITES_VERSION = 1,
    SITES_ALIGNMENT = 8,
    SITES_MAX_BYTES = 512 << 10,
    SITES_MAX_FRAMES = 8,
    SITES_MAX_BUILD_ID = 32,
};

struct sites_header {
    char magic[8];
    uint32_t version;
    uint32_t used;      /* bytes of header and complete records */
    uint32_t pid, rank; /* with start_ns, as in the rank's MPI dump */
    uint64_t start_ns;
};

enum sites_type { SITES_OBJECT = 1, SITES_STACK };

struct sites_record {
    uint32_t type, size;
};

/* The program, or a shared library. */
struct sites_object {
    struct sites_record record;
    uint64_t low, high;  /* the addresses of its code */
    uint64_t bias;       /* what was added to the file's own addresses */
    uint64_t file_stamp; /* stands in for a missing build id; 0 if unknown */
    uint32_t is_mpi;     /* MPI, a language binding or a PMPI tool: never a call site */
    uint32_t build_id_size;
    uint8_t build_id[SITES_MAX_BUILD_ID];
    char path[]; /* ends with a NUL */
};

/* The time of one operation's calls from one chain of callers. */
struct sites_stack {
    struct sites_record record;
    uint32_t op, depth;
    uint64_t ns;
    uint64_t sampled_ns;   /* the part of ns that a sample of short calls stands for */
    uint64_t unsampled_ns; /* of short calls with this return address, since the last unwinding */
    uint32_t heir;         /* the offset of the stack which that unwinding found, or 0 */
    uint32_t unused;
    uint64_t frames[]; /* return addresses, innermost first */
};

static inline uint64_t sites_file_stamp(uint64_t size, uint64_t seconds, uint64_t nanoseconds)
{
    return hash_add(hash_add(size, seconds), nanoseconds) | 1;
}

/*
 * Lets a program name its regions, and read what mpiacct has counted in the calling process. There
 * is nothing to link: where the program runs unmonitored, the calls do nothing or return -1.
 *
 * Include <mpi.h> first to get mpiacct_comm_counters.
 */
#ifndef MPIACCT_H
#define MPIACCT_H

#include "mpiacct_rcache.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The name ends at a NUL, or after max_length bytes. */
typedef void mpiacct_region_marker(const char *name, size_t max_length);
static mpiacct_region_marker *mpiacct_begin_marker, *mpiacct_end_marker;

__attribute__((constructor)) static void mpiacct_find_markers(void)
{
    mpiacct_begin_marker =
        __extension__(mpiacct_region_marker *) dlsym(NULL, "mpiacct_probe_region_begin");
    mpiacct_end_marker =
        __extension__(mpiacct_region_marker *) dlsym(NULL, "mpiacct_probe_region_end");
    dlerror();
}

/*
 * What the calling thread does between the two counts for the region of that name, and for every
 * other that it has open; "mpiacct regions" shows it. The name is copied. No message is sent.
 */
static __inline__ void mpiacct_region_begin(const char *name)
{
    if (mpiacct_begin_marker)
        mpiacct_begin_marker(name, ~(size_t)0);
}

static __inline__ void mpiacct_region_end(const char *name)
{
    if (mpiacct_end_marker)
        mpiacct_end_marker(name, ~(size_t)0);
}

/* A rooted collective counts at its root alone. */
struct mpiacct_class {
    uint64_t count; /* of collectives */
    uint64_t bytes; /* that logically passed between this rank and the others */
};

/* Later releases may add members at the end. */
struct mpiacct_counters {
    struct mpiacct_class one_to_all; /* broadcasts and scatters */
    struct mpiacct_class all_to_one; /* gathers and MPI_Reduce */
    struct mpiacct_class all_to_all; /* all other collectives, barriers among them */
};

int mpiacct_probe_counters(const void *comm, struct mpiacct_counters *out, size_t size)
    __attribute__((weak, visibility("default")));

#ifdef MPI_VERSION
/*
 * Sets *out to what all threads of this rank have done on comm. Returns 0, or -1 and zeroes if
 * the process is not monitored or the communicator's figures are not known. Sends no message.
 */
static __inline__ int mpiacct_comm_counters(MPI_Comm comm, struct mpiacct_counters *out)
{
    out->one_to_all.count = out->one_to_all.bytes = 0;
    out->all_to_one = out->all_to_all = out->one_to_all;
    return mpiacct_probe_counters ? mpiacct_probe_counters(&comm, out, sizeof *out) : -1;
}
#endif

#ifdef __cplusplus
}
#endif

#endif

/*
 * A file in the step's dump directory, mapped shared, so that what is stored in it outlives a
 * killed process. No descriptor stays open, and errno is left alone.
 *
 * A forked child shares the mapping, so its owner must stop writing there: see pthread_atfork.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Passing ulimit -f is a SIGXFSZ, so ask before writing to any file. Only makes a system call. */
bool file_size_is_allowed(size_t size);

struct mapping {
    void *base;      /* never moves */
    size_t size;     /* zero-filled and backed by the file system, so safe to touch */
    size_t capacity; /* the most that size can grow to */
    char path[PATH_MAX];
};

/*
 * Creates PID-UNIQUE.SUFFIX (suffix is such as ".mpi"), which begins with a copy of header from
 * the moment that it has that name. On failure, nothing is left behind.
 */
bool mapping_create(struct mapping *mapping, const char *suffix, const void *header,
                    size_t header_size, size_t size, size_t capacity);

/* Makes at least size bytes safe to touch. Calls must not overlap. */
bool mapping_grow(struct mapping *mapping, size_t size);

/* For a forked child: puts private, zeroed memory at the same address. */
void mapping_detach(struct mapping *mapping);

/* Slurm's host lists, such as "n[1-3,7],gpu2". The only caller of libslurm's slurm_hostlist_*. */
#pragma once

#include "common/arena.h"
#include "common/error.h"

enum { HOSTLIST_MAX_HOSTS = 1 << 20 };

struct hosts {
    LIST(const char *) names;
};

/* Lists the hosts in the order written, repeats included. Needs no slurm.conf. */
int hostlist_expand(struct arena *arena, const char *text, struct hosts *hosts, struct error *err);

/* The shortest spelling of the names, sorted and without repeats. */
const char *hostlist_compress(struct arena *arena, const char *const *names, size_t count);

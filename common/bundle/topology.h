/* The switches above a node when its step began, by Slurm's topology. See table "switch". */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_TOPOLOGY = 12, MAX_SWITCH_LEVELS = 16, MAX_SWITCH_NAME = 1024 };

struct switch_path {
    LIST(const char *) names; /* from the top down to the leaf; none is NULL */
    const struct bytes *unread;
};

extern const struct data_kind data_kind_topology;

/*
 * From the values of SLURM_TOPOLOGY_ADDR and SLURM_TOPOLOGY_ADDR_PATTERN, which may be NULL. A
 * block counts as a leaf switch. The path is empty under any other topology, and if the address is
 * not of that node.
 */
struct switch_path switch_path_parse(struct arena *arena, const char *address, const char *pattern,
                                     const char *node);

/* NULL if the path is empty. */
const char *switch_path_leaf(const struct switch_path *path);

/* The KEY=VALUE arguments of a tool. */
#pragma once

#include "tests/support/synthetic.h"

/* The list ends with NULL. */
void keys_use(char **arguments);

/* The first that was given, or NULL. */
const char *key_text(const char *key);
uint32_t key_number(const char *key, uint64_t otherwise);

/*
 * From the keys job, step, restart, uid, nodes, ranks_per_node, start, user, account, name, app,
 * partition, halo_name, seconds, steps, comms and leaf_nodes, and dense, uneven, evidence, hung and
 * troubled (each 0 or 1).
 */
struct synthetic keys_job(void);

/* The same with a later job id. With array=1, these jobs are the tasks of an array. */
struct synthetic keys_nth_job(uint32_t index);

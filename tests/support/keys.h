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
 * partition and halo_name.
 */
struct synthetic keys_job(void);

/* Nodes that owe a bundle of a job which has ended, and have delivered nothing since. */
#pragma once

#include "store/store.h"

/*
 * Hands on a row (cluster, node, is_silent) for each of the first "most" nodes, and then a row
 * (cluster, silent_nodes) for each cluster.
 */
int silent_nodes_find(struct store *store, int64_t grace_seconds, size_t most, row_handler *on_row,
                      void *context, struct error *err);

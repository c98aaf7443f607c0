/* Finds a map of ranks to nodes that keeps more bytes inside the nodes. */
#pragma once

#include "common/error.h"
#include "report/placement/graph.h"

/*
 * node_of holds each rank's node, numbered from 0 with none empty. It is replaced only by a map
 * that has strictly fewer off-node bytes, and the same number of ranks on every node.
 */
int partition_improve(const struct graph *graph, uint32_t nodes, uint32_t *node_of,
                      struct error *err);

/* Finds a map of ranks to nodes that keeps more bytes inside the nodes and the switches. */
#pragma once

#include "common/error.h"
#include "report/placement/fabric.h"
#include "report/placement/graph.h"

/*
 * node_of holds each rank's node, numbered from 0 with none empty. It is replaced only by a map
 * with the same number of ranks on every node, no more off-node bytes, and strictly fewer off-node
 * and off-switch bytes together.
 */
int partition_improve(const struct graph *graph, const struct fabric *fabric, uint32_t *node_of,
                      struct error *err);

/* The bytes between ranks under different leaf switches; 0 if the switches are not known. */
uint64_t partition_offswitch_bytes(const struct graph *graph, const struct fabric *fabric,
                                   const uint32_t *node_of);

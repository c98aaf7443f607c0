/* Who sent how much to whom, summed over square blocks of ranks or nodes. */
#pragma once

#include "report/charts/world.h"

enum traffic { TRAFFIC_P2P, TRAFFIC_RMA, TRAFFIC_INTERNAL, TRAFFIC_COLL, TRAFFICS };

extern const struct traffic_name {
    const char *key;   /* "p2p" */
    const char *title; /* "Point-to-point" */
} traffic_names[TRAFFICS];

/* Data went from a block to a block, also in a one-sided get. An unknown figure is NaN. */
struct matrix_cell {
    uint32_t from, to;
    double messages, bytes;
    double pair_bytes; /* the most from one rank to one other, or from one node to one other */
};

struct matrix {
    uint32_t size;                  /* ranks or nodes */
    uint32_t block;                 /* so many of them share a row, and a column */
    LIST(struct matrix_cell) cells; /* by from, then to; only those with traffic */
    double unplaced_bytes;          /* to peers that are not known */
};

/*
 * Loads the matrices of the world that was entered, each as fine as its density allows. Nodes are
 * numbered as in world->nodes. Returns a status.
 */
int matrices_load(struct call *call, const struct world *world, bool by_node,
                  struct matrix matrices[TRAFFICS]);

/* The blocks to a side. */
uint32_t matrix_side(const struct matrix *matrix);

/* Makes the blocks factor times as wide. */
void matrix_coarsen(struct matrix *matrix, uint32_t factor);

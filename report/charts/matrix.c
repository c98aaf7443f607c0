#include "report/charts/matrix.h"

#include <math.h>

enum { MOST_NODE_BLOCKS = 256 };

const struct traffic_name traffic_names[TRAFFICS] = {
    [TRAFFIC_P2P] = { "p2p", "Point-to-point" },
    [TRAFFIC_RMA] = { "rma", "One-sided" },
    [TRAFFIC_INTERNAL] = { "internal", "Library-internal" },
    [TRAFFIC_COLL] = { "coll", "Collective" },
};

static const enum traffic traffic_of_kind[PEER_KINDS] = {
    [PEER_P2P] = TRAFFIC_P2P,           [PEER_RMA_PUT] = TRAFFIC_RMA, [PEER_RMA_GET] = TRAFFIC_RMA,
    [PEER_INTERNAL] = TRAFFIC_INTERNAL, [PEER_COLL] = TRAFFIC_COLL,
};

struct loader {
    struct arena *arena;
    struct matrix *matrices;
};

static int by_position(const void *left_item, const void *right_item)
{
    const struct matrix_cell *left = left_item, *right = right_item;

    return left->from != right->from ? COMPARE(left->from, right->from)
                                     : COMPARE(left->to, right->to);
}

uint32_t matrix_side(const struct matrix *matrix)
{
    return (matrix->size + matrix->block - 1) / matrix->block;
}

void matrix_coarsen(struct matrix *matrix, uint32_t factor)
{
    struct matrix_cell *cells = matrix->cells.items;
    size_t kept = 0;

    matrix->block *= factor;
    EACH (cell, matrix->cells) {
        cell->from /= factor;
        cell->to /= factor;
    }
    LIST_SORT(&matrix->cells, by_position);
    EACH (cell, matrix->cells) {
        if (!kept || by_position(&cells[kept - 1], cell) != 0) {
            cells[kept++] = *cell;
            continue;
        }
        cells[kept - 1].messages += cell->messages;
        cells[kept - 1].bytes += cell->bytes;
        /* A pair's puts and gets come as two cells. */
        cells[kept - 1].pair_bytes = matrix->block == 1
                                         ? cells[kept - 1].bytes
                                         : fmax(cells[kept - 1].pair_bytes, cell->pair_bytes);
    }
    matrix->cells.count = kept;
}

/*
 * Bundles sum peers in blocks of differing widths, all powers of two. The matrix takes the widest.
 */
static int add_row(void *context, const struct row *row)
{
    const struct loader *loader = context;
    double kind = row_number(row, "kind"), peer_block = row_number(row, "peer_block");
    struct matrix_cell cell = { .messages = row_number(row, "messages"),
                                .bytes = row_number(row, "bytes"),
                                .pair_bytes = row_number(row, "pair_bytes") };

    if (!(kind < PEER_KINDS) || (cell.messages == 0 && cell.bytes == 0))
        return 0;
    struct matrix *matrix = &loader->matrices[traffic_of_kind[(int)kind]];
    if (isnan(peer_block)) {
        matrix->unplaced_bytes += cell.bytes;
        return 0;
    }

    uint32_t width = UINT32_C(1) << (int)row_number(row, "shift");
    if (width > matrix->block)
        matrix_coarsen(matrix, width / matrix->block);
    uint32_t own = (uint32_t)row_number(row, "block") / (matrix->block / width);
    uint32_t peer = (uint32_t)peer_block / (matrix->block / width);
    cell.from = kind == PEER_RMA_GET ? peer : own;
    cell.to = kind == PEER_RMA_GET ? own : peer;
    *LIST_ADD(loader->arena, &matrix->cells) = cell;
    return 0;
}

int matrices_load(struct call *call, const struct world *world, bool by_node,
                  struct matrix matrices[TRAFFICS])
{
    uint32_t size = by_node ? (uint32_t)world->nodes.count : world->size;
    int node_shift = 0;

    while (world->nodes.count > (size_t)MOST_NODE_BLOCKS << node_shift)
        node_shift++;
    json_object_set_new(call->parameters, "shift", json_integer(node_shift));
    for (int traffic = 0; traffic < TRAFFICS; traffic++)
        matrices[traffic] = (struct matrix){ .size = size, .block = 1 };

    int status = call_query(call, by_node ? "chart_node_matrix" : "chart_rank_matrix", add_row,
                            &(struct loader){ &call->arena, matrices });
    for (int traffic = 0; traffic < TRAFFICS; traffic++)
        matrix_coarsen(&matrices[traffic], 1);
    return status;
}

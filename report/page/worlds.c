/* The matrices and ranks of the busiest MPI worlds. */
#include <sys/param.h>

#include "report/charts/matrix.h"
#include "report/page/data.h"
#include "report/page/parts.h"

enum { FEWEST_WORLDS = 8, MOST_WORLDS = 24, MOST_RANKS = 50000, MOST_PAIRS = 50 };

/* A cell takes 10 to 35 bytes of the page. */
enum { MOST_CELLS = 80000 };

static const enum peer_kind KIND_OF_TRAFFIC[TRAFFICS] = {
    [TRAFFIC_P2P] = PEER_P2P,
    [TRAFFIC_RMA] = PEER_RMA_PUT,
    [TRAFFIC_INTERNAL] = PEER_INTERNAL,
    [TRAFFIC_COLL] = PEER_COLL,
};

enum axis { BY_RANK, BY_NODE, AXES };

struct drawing {
    struct world *world;
    json_t *json;
    struct matrix matrices[AXES][TRAFFICS];
};

static int load(struct call *call, struct drawing *drawing)
{
    struct world *world = drawing->world;
    int status = world_enter(call, world);
    json_t *nodes = json_array();

    EACH (node, world->nodes)
        json_array_append_new(nodes, json_pack("[oo]", data_text(row_text(node, "node")),
                                               data_text(row_text(node, "rank_list"))));
    json_object_set_new(drawing->json, "nodes", nodes);
    if (status || (status = matrices_load(call, world, false, drawing->matrices[BY_RANK])))
        return status;
    return world->nodes.count > 1 ? matrices_load(call, world, true, drawing->matrices[BY_NODE])
                                  : 0;
}

/* Halves the resolution of the fullest matrix until all of them fit the page. */
static void fit(struct drawing *drawings, size_t count)
{
    for (;;) {
        struct matrix *fullest = drawings->matrices[0];
        size_t cells = 0;
        for (size_t i = 0; i < count * AXES * TRAFFICS; i++) {
            struct matrix *matrix =
                &drawings[i / TRAFFICS / AXES].matrices[i / TRAFFICS % AXES][i % TRAFFICS];
            cells += matrix->cells.count;
            if (matrix->cells.count > fullest->cells.count)
                fullest = matrix;
        }
        if (cells <= MOST_CELLS)
            return;
        matrix_coarsen(fullest, 2);
    }
}

/* A cell's position, row by row, is the sum of the gaps up to its own. */
static json_t *matrix_json(const struct matrix *matrix, enum axis axis, enum traffic traffic)
{
    json_t *gaps = json_array(), *messages = json_array(), *bytes = json_array();
    /* A block's heaviest pair is not known where one rank's puts add to another's gets. */
    json_t *pair_bytes = matrix->block > 1 && traffic != TRAFFIC_RMA ? json_array() : NULL;
    json_int_t last = 0;

    EACH (cell, matrix->cells) {
        json_int_t position = (json_int_t)cell->from * matrix_side(matrix) + cell->to;
        json_array_append_new(gaps, json_integer(position - last));
        json_array_append_new(messages, data_number(cell->messages));
        json_array_append_new(bytes, data_number(cell->bytes));
        if (pair_bytes)
            json_array_append_new(pair_bytes, data_number(cell->pair_bytes));
        last = position;
    }
    return json_pack("{ss ss si si so so so so so*}", "by", axis == BY_NODE ? "node" : "rank",
                     "title", traffic_names[traffic].title, "size", matrix->size, "block",
                     matrix->block, "unplaced", data_number(matrix->unplaced_bytes), "gaps", gaps,
                     "messages", messages, "bytes", bytes, "pair_bytes", pair_bytes);
}

/* Blocks hide which pairs are the heaviest, so those come from "mpiacct peers". */
static int add_top_pairs(struct call *call, const struct world *world, enum axis axis,
                         enum traffic traffic, json_t *matrix)
{
    const char *query = axis == BY_NODE ? "peers_by_node" : "peers";
    struct data_table *table =
        data_table_start(call, matrix, "top", query, "Src,Dst,Msgs,Bytes", MOST_PAIRS);
    struct rows pairs = { 0 };

    json_object_set_new(call->parameters, "world", json_integer(world->id));
    json_object_set_new(call->parameters, "kind", json_integer(KIND_OF_TRAFFIC[traffic]));
    const int status = call_fetch_top(call, query, "-Bytes", MOST_PAIRS, &pairs);
    EACH (pair, pairs)
        data_table_add(table, pair);
    return status;
}

static int add_matrices(struct call *call, const struct drawing *drawing)
{
    json_t *matrices = json_array();
    int status = 0;

    json_object_set_new(drawing->json, "matrices", matrices);
    for (enum axis axis = 0; axis < AXES; axis++)
        for (enum traffic traffic = 0; traffic < TRAFFICS && !status; traffic++) {
            const struct matrix *matrix = &drawing->matrices[axis][traffic];
            if (!drawing->matrices[BY_RANK][traffic].cells.count || !matrix->size)
                continue;
            json_t *json = matrix_json(matrix, axis, traffic);
            json_array_append_new(matrices, json);
            if (matrix->block > 1)
                status = add_top_pairs(call, drawing->world, axis, traffic, json);
        }
    return status;
}

/* Keeps the busiest: at least FEWEST_WORLDS, and more while they are small. */
static void choose(struct worlds *worlds)
{
    size_t count = 0, ranks = 0;

    for (; count < MIN(worlds->count, MOST_WORLDS); count++)
        if ((ranks += worlds->items[count].size) > MOST_RANKS && count >= FEWEST_WORLDS)
            break;
    worlds->count = count;
}

int page_add_worlds(struct call *call, json_t *job)
{
    struct worlds worlds = { 0 };
    struct drawing drawings[MOST_WORLDS] = { 0 };
    int status = worlds_load(call, &worlds);
    json_t *list = json_array();

    json_object_set_new(job, "worlds", list);
    choose(&worlds);
    for (size_t i = 0; i < worlds.count; i++) {
        struct world *world = drawings[i].world = &worlds.items[i];
        drawings[i].json = json_pack("{sI si so so si}", "id", (json_int_t)world->id, "number",
                                     world->number, "label", data_text(world->label), "app",
                                     data_text(world->app), "size", world->size);
        json_array_append_new(list, drawings[i].json);
    }
    if (!status)
        status = page_add_ranks(call, &worlds, list);
    for (size_t i = 0; i < worlds.count && !status; i++)
        status = load(call, &drawings[i]);
    if (!status)
        fit(drawings, worlds.count);
    for (size_t i = 0; i < worlds.count && !status; i++)
        status = add_matrices(call, &drawings[i]);
    return status;
}

/* The matrices and rank times of the busiest MPI worlds. */
#include <sys/param.h>

#include "report/charts/matrix.h"
#include "report/page/data.h"
#include "report/page/parts.h"

/* A cell takes 10 to 25 bytes of the page. */
enum { MOST_WORLDS = 8, MOST_CELLS = 80000 };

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
    if (status || (status = page_add_times(call, world, drawing->json)) ||
        (status = matrices_load(call, world, false, drawing->matrices[BY_RANK])))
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
    json_int_t last = 0;

    EACH (cell, matrix->cells) {
        json_int_t position = (json_int_t)cell->from * matrix_side(matrix) + cell->to;
        json_array_append_new(gaps, json_integer(position - last));
        json_array_append_new(messages, data_number(cell->messages));
        json_array_append_new(bytes, data_number(cell->bytes));
        last = position;
    }
    return json_pack("{ss ss si si so so so so}", "by", axis == BY_NODE ? "node" : "rank", "title",
                     traffic_names[traffic].title, "size", matrix->size, "block", matrix->block,
                     "unplaced", data_number(matrix->unplaced_bytes), "gaps", gaps, "messages",
                     messages, "bytes", bytes);
}

static void add_matrices(const struct drawing *drawing)
{
    json_t *matrices = json_array();

    for (enum axis axis = 0; axis < AXES; axis++)
        for (enum traffic traffic = 0; traffic < TRAFFICS; traffic++)
            if (drawing->matrices[BY_RANK][traffic].cells.count &&
                drawing->matrices[axis][traffic].size)
                json_array_append_new(
                    matrices, matrix_json(&drawing->matrices[axis][traffic], axis, traffic));
    json_object_set_new(drawing->json, "matrices", matrices);
}

int page_add_worlds(struct call *call, json_t *job)
{
    struct worlds worlds = { 0 };
    struct drawing drawings[MOST_WORLDS] = { 0 };
    int status = worlds_load(call, &worlds);
    size_t count = MIN(worlds.count, MOST_WORLDS);
    json_t *list = json_array();

    json_object_set_new(job, "worlds", list);
    for (size_t i = 0; i < count && !status; i++) {
        struct world *world = drawings[i].world = &worlds.items[i];
        drawings[i].json = json_pack("{so so si}", "label", data_text(world->label), "app",
                                     data_text(world->app), "size", world->size);
        json_array_append_new(list, drawings[i].json);
        status = load(call, &drawings[i]);
    }
    if (status)
        return status;
    fit(drawings, count);
    for (size_t i = 0; i < count; i++)
        add_matrices(&drawings[i]);
    return 0;
}

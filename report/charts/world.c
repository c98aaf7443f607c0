#include "report/charts/world.h"

int worlds_load(struct call *call, struct worlds *worlds)
{
    struct rows rows = { 0 };
    int status = call_fetch(call, "chart_worlds", &rows);

    EACH (row, rows)
        *LIST_ADD(&call->arena, worlds) = (struct world){
            .id = row_value(row, "id")->integer,
            .number = (uint32_t)fmax(row_number(row, "number"), 0),
            .size = (uint32_t)row_number(row, "size"),
            .recorded_ranks = (uint32_t)row_number(row, "ranks"),
            .label = row_text(row, "label"),
            .app = row_text(row, "app"),
        };
    return status;
}

int world_enter(struct call *call, struct world *world)
{
    json_object_set_new(call->parameters, "world", json_integer(world->id));
    return call_fetch(call, "chart_nodes", &world->nodes);
}

int world_enter_busiest(struct call *call, struct world *world)
{
    struct worlds worlds = { 0 };
    int status = worlds_load(call, &worlds);

    if (status)
        return status;
    if (!worlds.count)
        return call_fail(call, STATUS_NO_DATA, "%s has no MPI ranks", call->overview.label);
    *world = worlds.items[0];
    if (worlds.count > 1)
        notice("this is the busiest of %zu MPI runs, in %s; -j JOB.STEP chooses another",
               worlds.count, world->label);
    return world_enter(call, world);
}

#include "report/selection/world.h"

#include <math.h>
#include <string.h>

bool world_is_imported(const struct call *call)
{
    return table_is_for_people(call) && isnan(call->overview.nodes) &&
           isnan(call->overview.mpi_time);
}

int world_choose_comms(struct call *call)
{
    const char *name = call_option(call, "comm");
    struct rows found = { 0 };

    call_set_flag(call, "fold", call_option(call, "fold"));
    if (!name)
        return 0;
    json_object_set_new(call->parameters, "comm",
                        json_string(arena_text(&call->arena, name, strlen(name))));
    int status = call_fetch(call, "comm_named", &found);
    if (status || found.count)
        return status;
    return call_fail(call, STATUS_NO_DATA,
                     "no communicator of %s is called \"%.128s\"; \"mpiacct comms -j %s -o Comm\" "
                     "lists the names",
                     call->overview.label, name, call->overview.id);
}

#include "probe/mpi/instances.h"

#include <stdlib.h>

#include "probe/mpi/shape.h"

static struct instance {
    bool is_session;
    session_handle session;
    MPI_Group world;
    int size;
    struct instance *next;
} * instances;

static struct instance **link_to(const session_handle *session)
{
    struct instance **link = &instances;

    while (*link &&
           (session ? !(*link)->is_session || (*link)->session != *session : (*link)->is_session))
        link = &(*link)->next;
    return link;
}

static bool find_world(const session_handle *session, MPI_Group *world)
{
    if (!session)
        return library.Comm_group(library.world, world) == MPI_SUCCESS;
    return library.Group_from_session_pset &&
           library.Group_from_session_pset(*session, "mpi://WORLD", world) == MPI_SUCCESS;
}

bool instance_add(const session_handle *session, int *rank, int *size)
{
    struct instance **link = link_to(session);
    struct instance *instance = *link ? NULL : calloc(1, sizeof *instance);

    if (!instance || !find_world(session, &instance->world)) {
        free(instance);
        return false;
    }
    library.Group_rank(instance->world, rank);
    library.Group_size(instance->world, size);
    instance->size = *size;
    instance->is_session = session;
    if (session)
        instance->session = *session;
    *link = instance;
    shapes_set_world(instances->world, instances->size);
    return true;
}

bool instance_remove(const session_handle *session)
{
    struct instance **link = link_to(session), *instance = *link;

    if (!instance)
        return false;
    *link = instance->next;
    if (instances)
        shapes_set_world(instances->world, instances->size);
    /*
     * A session may refuse to end while one of its groups exists. The group of MPI_COMM_WORLD
     * stays, since callbacks that run in MPI_Finalize may still need ranks translated.
     */
    if (session)
        library.Group_free(&instance->world);
    free(instance);
    return true;
}

bool instances_remain(void)
{
    return instances;
}

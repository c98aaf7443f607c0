#include "probe/mpi/comms.h"

#include <errno.h>
#include <stdlib.h>

#include "common/operations.h"
#include "probe/count/store.h"

static struct shape no_shape = { .size = 1, .users = 1 };
struct comm no_comm = { .shape = &no_shape, .row = &no_comm_row };

static struct map objects = EMPTY_MAP;
static struct comm *released; /* but perhaps still in use by a call that another thread is in */

void comms_open(void)
{
    no_comm.offset = no_comm_row.offset;
}

struct comm *comm_find(struct thread *thread, uint64_t key)
{
    store_lock();
    struct comm *comm = map_find(&objects, key);
    if (comm && thread)
        map_put(&thread->objects, key, comm);
    store_unlock();
    return comm;
}

/* With the lock. Takes over the caller's share of the shape. */
static struct comm *add(uint64_t key, struct comm model)
{
    struct comm *comm = malloc(sizeof *comm);

    /* The handle's last holder was freed unseen, or its free has not returned yet. */
    if (map_find(&objects, key))
        threads_invalidate();
    if (!comm || !map_put(&objects, key, comm)) {
        store_flag(DUMP_LOST);
        free(comm);
        return &no_comm;
    }
    *comm = model;
    comm->offset = model.row->offset;
    return comm;
}

/* With the lock. */
static struct comm *add_communicator(MPI_Comm handle, struct shape *shape, struct row_origin origin)
{
    origin.fingerprint += shape->fingerprint;
    origin.size = (uint32_t)(shape->size + (shape->inter ? shape->peers : 0));
    origin.kind = shape->inter ? DUMP_INTER : DUMP_INTRA;

    struct row *row = origin.parent == &overflow_row ? origin.parent : row_take(&origin);
    return add(COMM_KEY(handle), (struct comm){ .owns_row = true, .shape = shape, .row = row });
}

static struct comm *survey_and_add(MPI_Comm handle, struct row_origin origin, const char *name)
{
    const int saved_errno = errno;
    struct member_list members;
    struct shape *shape = shape_create(handle, &members);
    struct comm *comm = &no_comm;

    store_lock();
    if (shape)
        comm = add_communicator(handle, shape, origin);
    else
        store_flag(DUMP_LOST);
    if (comm->row->record->instances == 1 && comm->row->eldest) {
        if (members.ranks)
            row_set_members(comm->row, members.ranks, members.count);
        if (name)
            row_set_name(comm->row, name, false);
    }
    store_unlock();
    free(members.ranks);
    errno = saved_errno;
    return comm;
}

/* It can have the same members as another without a parent, so its number tells them apart. */
static void add_predefined(MPI_Comm handle, uint64_t number, const char *name)
{
    if (handle != library.no_comm)
        survey_and_add(handle, (struct row_origin){ .fingerprint = number }, name);
}

void comms_add_predefined(void)
{
    MPI_Comm parent;

    library.Comm_get_parent(&parent);
    add_predefined(library.world, 1, "MPI_COMM_WORLD");
    add_predefined(library.self, 2, "MPI_COMM_SELF");
    add_predefined(parent, 3, "MPI_COMM_PARENT");
}

struct comm *comm_adopt(MPI_Comm handle)
{
    char name[DUMP_NAME_BYTES + MPI_MAX_OBJECT_NAME] = "";
    int length;

    library.Comm_get_name(handle, name, &length);
    return survey_and_add(handle, (struct row_origin){ 0 }, name);
}

/* With the lock. MPI_Comm_create_group is the one constructor that not all of a parent call. */
static struct row_origin origin_from(const struct comm *parent, uint32_t op)
{
    struct row_origin origin = { .parent = parent ? parent->row : NULL, .op = op };

    if (parent && op != OP_Comm_create_group)
        origin.ordinal = ++parent->row->constructors;
    return origin;
}

void comm_copied(struct comm *parent, uint32_t op, MPI_Comm made)
{
    store_lock();
    struct comm *copy = add_communicator(made, shape_share(parent->shape), origin_from(parent, op));
    if (copy->row->eldest)
        copy->row->record->members = parent->row->record->members;
    store_unlock();
}

void comm_derived(struct comm *parent, uint32_t op, MPI_Comm made)
{
    store_lock();
    const struct row_origin origin = origin_from(parent, op);
    store_unlock();

    if (made != library.no_comm)
        survey_and_add(made, origin, NULL);
}

void comm_attach(const struct comm *comm, uint64_t key)
{
    store_lock();
    add(key, (struct comm){ .shape = shape_share(comm->shape), .row = comm->row });
    store_unlock();
}

void comm_named(MPI_Comm handle, const char *name)
{
    const struct comm *comm =
        threads_mode() != COUNTING_OFF ? comm_find(NULL, COMM_KEY(handle)) : NULL;

    if (!comm)
        return;
    store_lock();
    row_set_name(comm->row, name, true);
    store_unlock();
}

struct comm *comm_claim(uint64_t key)
{
    if (threads_mode() == COUNTING_OFF)
        return NULL;

    store_lock();
    struct comm *comm = map_find(&objects, key);
    const bool is_ours = comm && !comm->is_claimed;
    if (is_ours)
        comm->is_claimed = true;
    store_unlock();
    return is_ours ? comm : NULL;
}

void comm_keep(struct comm *comm)
{
    store_lock();
    if (comm)
        comm->is_claimed = false;
    store_unlock();
}

/* With the lock. */
static struct comm *take_unused(void)
{
    struct comm *unused = NULL;

    for (struct comm **link = &released, *comm; (comm = *link);) {
        if (threads_use(comm)) {
            link = &comm->next_released;
            continue;
        }
        *link = comm->next_released;
        comm->next_released = unused;
        unused = comm;
    }
    return unused;
}

void comm_release(uint64_t key, struct comm *comm)
{
    if (!comm)
        return;

    const int saved_errno = errno;
    store_lock();
    /* Another thread may have been given the same handle for a new one already. */
    if (map_find(&objects, key) == comm)
        map_take(&objects, key);
    threads_invalidate();
    if (comm->owns_row)
        row_release(comm->row);
    if (this_thread && this_thread->in_use == comm)
        POKE(this_thread->in_use, NULL);
    comm->next_released = released;
    released = comm;
    struct comm *unused = take_unused();
    store_unlock();

    for (struct comm *next; unused; unused = next) {
        next = unused->next_released;
        shape_release(unused->shape);
        free(unused);
    }
    errno = saved_errno;
}

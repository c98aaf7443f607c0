#include "probe/mpi/lifecycle.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/launch.h"
#include "probe/count/launcher.h"
#include "probe/count/store.h"
#include "probe/mpi/call.h"
#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"

static bool init_called, session_seen;
static struct mapping session_excuse;

static enum counting_mode running_mode(void)
{
    const bool selected = store_header->parts & (MONITOR_P2P | MONITOR_COLL | MONITOR_RMA);

    return selected ? COUNTING_ON : COUNTING_PAUSED;
}

static void stop_in_child(void)
{
    threads_set_mode(COUNTING_OFF);
    store_detach();
}

static bool open_dump(void)
{
    struct dump_header header;

    dump_header_init(&header, DUMP_RUNNING, library.name);
    launcher_describe(&header);
    clocks_open();
    if (!store_open(&header) || !rows_open() || pthread_atfork(NULL, NULL, stop_in_child) != 0)
        return false;
    if (session_excuse.base)
        mapping_remove(&session_excuse);
    library_list_types();
    comms_open();
    return true;
}

/* Shows that the rank is in a call that is not counted. */
static void show_call(uint32_t op, const void *frame)
{
    struct thread *thread = thread_enter(op, frame);

    if (thread)
        stopwatch_stamp(thread);
}

/* mpirun hands every rank its own variables, which name a directory on its own node. */
static void direct_ompi_monitoring(void)
{
    char prefix[PATH_MAX];

    if (selected_parts() & MONITOR_OMPI &&
        snprintf(prefix, sizeof prefix, "%s/" OMPI_DUMP_PREFIX, launch_dump_dir()) < PATH_MAX)
        setenv(ENV_OMPI_PREFIX, prefix, true);
}

bool before_init(const void *frame)
{
    if (__atomic_exchange_n(&init_called, true, __ATOMIC_RELAXED))
        return false;

    const int saved_errno = errno;
    const bool opened = open_dump();
    if (opened) {
        direct_ompi_monitoring();
        threads_set_mode(COUNTING_PAUSED);
        show_call(OP_Init, frame);
    }
    errno = saved_errno;
    return opened;
}

static void describe_world(void)
{
    struct dump_header *header = store_header;
    int rank, size;

    library.Comm_rank(library.world, &rank);
    library.Comm_size(library.world, &size);
    header->world_size = (uint32_t)size;
    header->rank = (uint32_t)rank;
    header->start_ns = clocks_exact();
    /* Singletons know nothing of each other, even if one launch started them all. */
    if (size == 1)
        header->world = hash_add(hash_add(header->world, header->pid), header->start_ns);
    shapes_open(size);
}

void after_init(int result)
{
    const int saved_errno = errno;

    if (result == MPI_SUCCESS) {
        describe_world();
        comms_add_predefined();
    }
    if (this_thread) {
        stopwatch_restart(this_thread);
        thread_leave(this_thread, OP_Init);
    }
    threads_set_mode(result == MPI_SUCCESS ? running_mode() : COUNTING_OFF);
    errno = saved_errno;
}

/* Without MPI_Init there is no MPI_COMM_WORLD to number the ranks by. */
void after_session_init(void)
{
    if (!PEEK(init_called) && !__atomic_exchange_n(&session_seen, true, __ATOMIC_RELAXED))
        dump_excuse(&session_excuse, DUMP_SESSIONS_ONLY, library.name);
}

void before_finalize(const void *frame)
{
    if (threads_mode() == COUNTING_OFF)
        return;
    show_call(OP_Finalize, frame ? frame : __builtin_frame_address(0));
    if (this_thread)
        this_thread->frame = frame;
    store_header->end_ns = clocks_exact();
}

void after_finalize(int result)
{
    if (threads_mode() == COUNTING_OFF)
        return;
    if (this_thread)
        thread_leave(this_thread, OP_Finalize);
    if (result != MPI_SUCCESS)
        return;
    store_header->state = DUMP_FINALIZED;
    threads_set_mode(COUNTING_OFF);
}

void before_abort(const void *frame)
{
    show_call(OP_Abort, frame);
}

void set_profiling_level(int level)
{
    if (threads_mode() == COUNTING_OFF || (level != 0 && level != 1))
        return;

    store_lock();
    const uint64_t now = clocks_exact(), since = store_header->paused_since_ns;
    store_header->paused_ns += since ? now - since : 0;
    store_header->paused_since_ns = level ? 0 : now;
    store_unlock();
    threads_set_mode(level ? running_mode() : COUNTING_PAUSED);
}

int read_counters(const void *comm, struct mpiacct_counters *counters)
{
    if (threads_mode() == COUNTING_OFF || !(store_header->parts & MONITOR_COLL))
        return -1;

    const struct comm *known = comm_find(NULL, COMM_KEY(*(const MPI_Comm *)comm));
    if (!known || PEEK(store_header->flags) & (DUMP_FOLDED | DUMP_LOST))
        return -1;
    counters_sum(known->offset, counters);
    return 0;
}

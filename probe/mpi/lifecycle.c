#include "probe/mpi/lifecycle.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/dump/seal.h"
#include "common/hash.h"
#include "common/launch.h"
#include "probe/count/launcher.h"
#include "probe/count/store.h"
#include "probe/mpi/backend.h"
#include "probe/mpi/call.h"
#include "probe/mpi/instances.h"
#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/sites/sites.h"
#include "probe/usage/usage.h"

/* Guards what follows. Sessions may begin and end on several threads at once. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool was_tried, is_open, has_rank, init_called, world_was_finalized;

static enum counting_mode running_mode(void)
{
    const bool selected = store_header->parts & (MONITOR_P2P | MONITOR_COLL | MONITOR_RMA);

    return selected ? COUNTING_ON : COUNTING_PAUSED;
}

static void stop_in_child(void)
{
    threads_set_mode(COUNTING_OFF);
    store_detach();
    sites_detach();
    usage_detach();
    is_open = false;
    pthread_mutex_init(&lock, NULL);
}

/* mpirun hands every rank its own variables, which name a directory on its own node. */
static void direct_ompi_monitoring(void)
{
    char prefix[PATH_MAX];

    if (selected_parts() & MONITOR_OMPI &&
        snprintf(prefix, sizeof prefix, "%s/" OMPI_DUMP_PREFIX, launch_dump_dir()) < PATH_MAX)
        setenv(ENV_OMPI_PREFIX, prefix, true);
}

static bool open_dump(void)
{
    struct dump_header header;

    dump_header_init(&header, DUMP_RUNNING, library.name);
    launcher_describe(&header);
    clocks_open(!library.is_plain);
    if (!store_open(&header) || !rows_open() || !counters_open() || !handles_open() ||
        pthread_atfork(NULL, NULL, stop_in_child) != 0)
        return false;
    comms_open();
    usage_open();
    direct_ompi_monitoring();
    return true;
}

/* Shows that the rank is in a call that is not counted. */
static void show_call(uint32_t op, struct mark mark)
{
    struct thread *thread = thread_self();

    if (!thread)
        return;
    thread_prepare(thread, mark.frame);
    stopwatch_stamp(thread);
    thread->record->current.comm = thread->record->current.waits = 0;
    thread_mark(thread, op, mark.frame, mark.caller);
}

static void leave_call(uint32_t op, struct mark mark)
{
    if (this_thread)
        thread_leave(thread_resume(this_thread, mark.frame), op);
}

/* Returns whether there is a dump. */
static bool before_start(struct mark mark)
{
    const int saved_errno = errno;

    pthread_mutex_lock(&lock);
    if (!was_tried)
        is_open = open_dump();
    was_tried = true;
    if (is_open && threads_mode() == COUNTING_OFF) {
        store_header->state = DUMP_RUNNING;
        store_header->end_ns = 0;
        threads_set_mode(COUNTING_PAUSED);
    }
    show_call(OP_Init, mark);
    const bool has_dump = is_open;
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return has_dump;
}

static void begin_run(int rank, int size)
{
    struct dump_header *header = store_header;

    header->world_size = (uint32_t)size;
    header->rank = (uint32_t)rank;
    header->start_ns = clocks_exact();
    /* Singletons know nothing of each other, even if one launch started them all. */
    if (size == 1)
        header->world = hash_add(hash_add(header->world, header->pid), header->start_ns);
    sites_open(header);
    usage_take_baseline();
    /* Again, so that setting up is not taken for the program's work. */
    header->start_ns = clocks_exact();
    usage_begin(header->start_ns);
    if (this_thread)
        stopwatch_restart(this_thread);
    has_rank = true;
}

static void end_run(void)
{
    usage_note_totals();
    if (has_rank) {
        store_header->seal = dump_seal(store_header);
        store_header->state = DUMP_FINALIZED;
    }
    threads_set_mode(COUNTING_OFF);
}

static void after_start(struct mark mark, bool succeeded, const session_handle *session)
{
    const int saved_errno = errno;
    int rank, size, level = MPI_THREAD_MULTIPLE;

    pthread_mutex_lock(&lock);
    if (is_open && succeeded && instance_add(session, &rank, &size)) {
        if (!session) {
            library.Query_thread(&level);
            comms_add_predefined();
        }
        if (level == MPI_THREAD_MULTIPLE)
            POKE(library.has_threads, true);
        if (!has_rank)
            begin_run(rank, size);
        threads_set_mode(store_header->paused_since_ns ? COUNTING_PAUSED : running_mode());
        backend_announce_init();
    }
    leave_call(OP_Init, mark);
    if (is_open && !instances_remain() && !session)
        end_run();
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

bool before_init(struct mark mark)
{
    return !__atomic_exchange_n(&init_called, true, __ATOMIC_RELAXED) && before_start(mark);
}

void after_init(struct mark mark, int result)
{
    after_start(mark, result == MPI_SUCCESS, NULL);
}

void before_session_init(struct mark mark)
{
    before_start(mark);
}

void after_session_init(struct mark mark, const session_handle *made)
{
    after_start(mark, made, made);
}

static bool before_end(struct mark mark, const session_handle *session)
{
    const int saved_errno = errno;

    pthread_mutex_lock(&lock);
    const bool was_known = is_open && instance_remove(session);
    if (was_known) {
        show_call(OP_Finalize, mark);
        world_was_finalized |= !session;
        if (!instances_remain())
            store_header->end_ns = clocks_exact();
        usage_sample(clocks_exact());
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return was_known;
}

bool before_finalize(struct mark mark)
{
    return before_end(mark, NULL);
}

bool before_session_finalize(struct mark mark, const session_handle *session)
{
    return session && before_end(mark, session);
}

void after_finalize(struct mark mark, int result)
{
    pthread_mutex_lock(&lock);
    leave_call(OP_Finalize, mark);
    if (is_open && result == MPI_SUCCESS && !instances_remain())
        end_run();
    pthread_mutex_unlock(&lock);
}

/* A program that has called MPI_Finalize has ended well, even if a library left a session open. */
__attribute__((destructor)) static void at_exit(void)
{
    if (is_open && world_was_finalized && instances_remain()) {
        store_header->end_ns = clocks_exact();
        end_run();
    }
}

void before_abort(struct mark mark)
{
    show_call(OP_Abort, mark);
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

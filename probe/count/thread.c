#include "probe/count/thread.h"

#include <pthread.h>
#include <stdlib.h>

#include "common/hash.h"
#include "probe/count/stopwatch.h"
#include "probe/count/store.h"

_Thread_local struct thread *this_thread;
uint64_t threads_epoch = 1;

static enum counting_mode current_mode;
static struct thread *threads;
static pthread_key_t ending;

void threads_invalidate(void)
{
    __atomic_fetch_add(&threads_epoch, 1, __ATOMIC_RELEASE);
}

void threads_set_mode(enum counting_mode mode)
{
    __atomic_store_n(&current_mode, mode, __ATOMIC_RELEASE);
    threads_invalidate();
}

enum counting_mode threads_mode(void)
{
    return __atomic_load_n(&current_mode, __ATOMIC_ACQUIRE);
}

bool threads_use(const void *object)
{
    for (const struct thread *thread = threads; thread; thread = thread->next)
        if (__atomic_load_n(&thread->in_use, __ATOMIC_ACQUIRE) == object)
            return true;
    return false;
}

static void end_thread(void *value)
{
    struct thread *thread = value;

    store_lock();
    this_thread = NULL;
    thread_leave(thread, thread->record->call & ~DUMP_IN_CALL);
    thread->in_use = NULL;
    thread->ended = true;
    store_unlock();
}

static struct thread *add_thread(void)
{
    struct thread *thread = malloc(sizeof *thread);
    struct dump_thread *record =
        thread ? store_append(DUMP_THREAD, sizeof *record, NEED_TOTALS) : NULL;

    if (!record || (!threads && pthread_key_create(&ending, end_thread) != 0)) {
        store_flag(DUMP_LOST);
        free(thread);
        return NULL;
    }
    *thread = (struct thread){
        .record = record,
        .objects = EMPTY_MAP,
        .counters = EMPTY_MAP,
        .peers = EMPTY_MAP,
        .random = hash_add(store_header->pid, store_offset(record)),
        .next = threads,
    };
    stopwatch_restart(thread);
    store_charge(sizeof *thread);
    store_publish();
    threads = thread;
    return thread;
}

static struct thread *begin_thread(void)
{
    store_lock();
    struct thread *thread = threads;
    while (thread && !thread->ended)
        thread = thread->next;
    if (!thread)
        thread = add_thread();
    if (thread) {
        thread->ended = false;
        pthread_setspecific(ending, thread);
    }
    store_unlock();
    return thread;
}

struct thread *thread_self(void)
{
    if (threads_mode() == COUNTING_OFF)
        return NULL;
    if (!this_thread)
        this_thread = begin_thread();
    return this_thread;
}

struct thread *thread_catch_up(const void *frame)
{
    const uint64_t epoch = __atomic_load_n(&threads_epoch, __ATOMIC_ACQUIRE);
    const enum counting_mode mode = threads_mode();

    if (mode == COUNTING_OFF)
        return NULL;
    if (!this_thread)
        this_thread = begin_thread();

    /* A call that is no deeper in the stack is not inside the last: an exception has ended that. */
    struct thread *thread = this_thread;
    if (!thread || (uintptr_t)frame < (uintptr_t)thread->frame)
        return NULL;
    thread->epoch = epoch;
    thread->counting = mode == COUNTING_ON;
    map_clear(&thread->objects);
    return thread;
}

#include "probe/count/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/hash.h"
#include "probe/count/regions.h"
#include "probe/count/stopwatch.h"
#include "probe/count/store.h"

enum { SMALL_SCRATCH = 32 << 10, LARGE_SCRATCH = 1 << 20 };

/* It is added to the tick's mark, so its steps are larger than any change of that. */
#define EPOCH_STEP (UINT64_C(1) << 32)

_Thread_local struct thread *this_thread;
uint64_t threads_epoch = EPOCH_STEP;

static enum counting_mode current_mode;
static struct thread *threads;
static pthread_key_t ending;

void threads_invalidate(void)
{
    __atomic_fetch_add(&threads_epoch, EPOCH_STEP, __ATOMIC_RELEASE);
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

    regions_close(thread);
    store_lock();
    this_thread = NULL;
    thread_leave(thread, thread->record->call & ~DUMP_IN_CALL);
    thread->in_use = NULL;
    map_clear(&thread->suspended);
    thread->ended = true;
    store_unlock();
}

static struct thread *add_thread(void)
{
    struct thread *thread = calloc(1, sizeof *thread);
    struct dump_thread *record = thread && routes_open(&thread->routes)
                                     ? store_append(DUMP_THREAD, sizeof *record, NEED_TOTALS)
                                     : NULL;

    if (!record || (!threads && pthread_key_create(&ending, end_thread) != 0)) {
        store_flag(DUMP_LOST);
        free(thread ? thread->routes.slots : NULL);
        free(thread);
        return NULL;
    }
    thread->record = record;
    thread->offset = store_offset(record);
    thread->counters = thread->peers = thread->objects = (struct map)EMPTY_MAP;
    thread->suspended = thread->tool_sites = (struct map)EMPTY_MAP;
    thread->random = hash_add(store_header->pid, thread->offset);
    thread->next = threads;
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

#ifndef __x86_64__
struct thread *thread_after_call(void)
{
    return this_thread;
}
#endif

static bool uses_scratch(uint32_t op)
{
    return op == OP_Waitall || op == OP_Waitany || op == OP_Waitsome || op == OP_Testall ||
           op == OP_Testany || op == OP_Testsome || op == OP_Startall;
}

static void suspend_call(struct thread *thread)
{
    const struct dump_current *current = &thread->record->current;
    const uint32_t op = thread->record->call & ~DUMP_IN_CALL;
    void *held = thread;

    if (thread->scratch && uses_scratch(op)) {
        memcpy(thread->scratch->saved, &current->requests, sizeof thread->scratch->saved);
        thread->scratch->is_set_aside = true;
        held = thread->scratch;
        thread->scratch = NULL;
    }
    map_put(&thread->suspended, (uintptr_t)thread->frame, held);
    thread->suspended_op = op;
    thread->frame = NULL;
    thread->quick_key = 0;
}

static void free_scratch(struct scratch *scratch)
{
    if (scratch)
        store_refund(sizeof *scratch + scratch->size);
    free(scratch);
}

void thread_prepare(struct thread *thread, const void *frame)
{
    const uint64_t epoch = __atomic_load_n(&threads_epoch, __ATOMIC_ACQUIRE);

    if (UNLIKELY(thread_has_open_call(thread))) {
        const int saved_errno = errno;
        if (thread->frame)
            suspend_call(thread);
        /* A call whose place on the stack is being used again will never return. */
        void *held = map_take(&thread->suspended, (uintptr_t)frame);
        if (held != thread)
            free_scratch(held);
        errno = saved_errno;
    }
    if (UNLIKELY(thread->epoch != epoch)) {
        thread->epoch = epoch;
        thread->counting = threads_mode() == COUNTING_ON;
        map_clear(&thread->objects);
        routes_forget(&thread->routes);
    }
}

struct thread *thread_resume(struct thread *began_on, const void *frame)
{
    const int saved_errno = errno;
    struct thread *thread = thread_self();

    if (!thread)
        thread = began_on;
    if (thread != began_on)
        store_flag(DUMP_MIGRATED);
    if (thread->frame && thread->frame != frame)
        suspend_call(thread);
    /* Its scratch, if it has any, is now for it to return. */
    map_take(&thread->suspended, (uintptr_t)frame);
    errno = saved_errno;
    return thread;
}

bool thread_reserve_scratch(struct thread *thread, size_t size)
{
    const size_t had = thread->scratch ? thread->scratch->size : 0;

    if (size <= had)
        return true;
    if (size > SMALL_SCRATCH && !store_can_afford(size - had, NEED_PEER))
        return false;

    const int saved_errno = errno;
    free_scratch(thread->scratch);
    thread->scratch = malloc(sizeof *thread->scratch + size);
    if (thread->scratch) {
        thread->scratch->size = size;
        thread->scratch->is_set_aside = false;
        store_charge(sizeof *thread->scratch + size);
    }
    errno = saved_errno;
    return thread->scratch;
}

void thread_return_scratch(struct thread *thread, struct scratch *scratch)
{
    const bool is_own = scratch == thread->scratch;

    /* After a move to another thread, the scratch is still on the first one's books. */
    if (is_own ? scratch->size <= LARGE_SCRATCH : PEEK(store_header->flags) & DUMP_MIGRATED)
        return;

    const int saved_errno = errno;
    if (is_own)
        thread->scratch = NULL;
    free_scratch(scratch);
    errno = saved_errno;
}

#include "probe/mpi/quick.h"

#include "probe/mpi/wrapper.h"

static inline uint64_t shortcut_tag(uint32_t op, int dest)
{
    return (uint64_t)(uint32_t)dest << 32 | op;
}

static inline struct shortcut *shortcut_at(struct thread *thread, MPI_Comm comm, uint64_t tag)
{
    return &thread
                ->shortcuts[map_hash((uintptr_t)comm + tag) * (uint64_t)SHORTCUTS >> MAP_HASH_BITS];
}

static inline const struct shortcut *shortcut_of(struct thread *thread, uint32_t op, MPI_Comm comm,
                                                 int dest)
{
    const struct shortcut *shortcut = shortcut_at(thread, comm, shortcut_tag(op, dest));

    if (UNLIKELY(shortcut->handle != (uintptr_t)comm || shortcut->tag != shortcut_tag(op, dest) ||
                 shortcut->epoch != PEEK(threads_epoch)))
        return NULL;
    return shortcut;
}

/* Puts in one place what the thread's tables hold, if they hold it all. Only sends have a type. */
static void learn(uint32_t op, MPI_Comm comm, int dest, const MPI_Datatype *type)
{
    struct thread *thread = this_thread;

    if (!thread || !thread_is_ready(thread) || dest == MPI_PROC_NULL)
        return;
    const struct comm *known = map_find(&thread->objects, COMM_KEY(comm));
    struct shortcut shortcut = {
        .handle = (uintptr_t)comm,
        .tag = shortcut_tag(op, dest),
        .epoch = thread->epoch,
        .counter = known ? map_find(&thread->counters, counter_key(known->offset, op)) : NULL,
        .type_size = type ? remembered_size(*type) : 0,
    };
    if (!shortcut.counter)
        return;
    shortcut.type = shortcut.type_size ? (uintptr_t)*type : 0;
    if (op == OP_Allreduce) {
        shortcut.others = others_in(known->shape);
    } else if (type) {
        const uint32_t rank = shape_world_rank(known->shape, dest);
        shortcut.peer = map_find(&thread->peers, peer_key(known->offset, DUMP_PEER_P2P, rank));
        if (!shortcut.peer)
            return;
    }
    *shortcut_at(thread, comm, shortcut.tag) = shortcut;
}

static inline bool begin(struct thread *thread, struct dump_op *counter, uint32_t op,
                         const void *frame)
{
    if (!stopwatch_skip(thread, &counter->pace))
        return false;
    thread_mark(thread, op, frame);
    return true;
}

/* The call has begun unless this is NULL. */
static inline const struct shortcut *begin_on_comm(uint32_t op, MPI_Comm comm, int dest,
                                                   const void *frame)
{
    struct thread *thread = this_thread;

    if (UNLIKELY(!thread || thread->frame))
        return NULL;

    const struct shortcut *shortcut = shortcut_of(thread, op, comm, dest);
    return LIKELY(shortcut && begin(thread, shortcut->counter, op, frame)) ? shortcut : NULL;
}

/* Likewise, if the shortcut is there and it is this call's turn to be timed. */
static inline const struct shortcut *begin_timed(uint32_t op, MPI_Comm comm, int dest,
                                                 const void *frame)
{
    struct thread *thread = this_thread;
    const struct shortcut *shortcut =
        thread && !thread->frame ? shortcut_of(thread, op, comm, dest) : NULL;

    if (!shortcut || shortcut->counter->pace.untimed_left > 0)
        return NULL;
    thread_mark(thread, op, frame);
    return shortcut;
}

static inline void stop_timed(struct dump_op *counter, uint64_t start)
{
    const struct elapsed elapsed = stopwatch_stop_exact(this_thread, &counter->pace, start);

    counter->time_ns += elapsed.ns;
    counter->timed_calls++;
    counter->estimated |= elapsed.estimated;
}

/* As begin_on_comm, for a request in the first place looked at, with at most a status to count. */
static inline struct dump_op *begin_on_request(uint32_t op, const MPI_Request *request,
                                               struct pending_state *state, const void *frame)
{
    struct thread *thread = this_thread;

    if (UNLIKELY(!thread || !thread_is_ready(thread) || !request))
        return NULL;

    const struct pending *pending = pending_home(REQUEST_KEY(*request));
    if (UNLIKELY(PEEK(pending->key) != REQUEST_KEY(*request)))
        return NULL;
    *state = pending_state(pending);
    struct recent_request *recent = recent_of(thread, *request, request);
    const uint32_t row = recent && state->kind == PENDING_PLAIN ? recent->row : state->row;
    struct dump_op *counter = map_find(&thread->counters, counter_key(row, op));
    if (UNLIKELY(!counter || (state->receives && state->kind != PENDING_RECV) ||
                 !begin(thread, counter, op, frame)))
        return NULL;
    if (recent)
        recent->key = 0;
    return counter;
}

__attribute__((noinline, cold)) static int end_after_tick(struct dump_op *counter, int result)
{
    counter->time_ns += stopwatch_stop_ticked(this_thread, &counter->pace).ns;
    return result;
}

static inline int end(struct dump_op *counter, uint32_t op, int result)
{
    struct thread *thread = this_thread;

    counter->calls++;
    thread_leave(thread, op);
    return LIKELY(stopwatch_is_still(thread)) ? result : end_after_tick(counter, result);
}

static inline uint64_t bytes_by(const struct shortcut *shortcut, MPI_Count count, MPI_Datatype type)
{
    const bool usual = (uintptr_t)type == shortcut->type;

    return LIKELY(usual) ? (uint64_t)count * shortcut->type_size : bytes_of(count, type);
}

static inline void count_reduced(const struct shortcut *shortcut, MPI_Count count,
                                 MPI_Datatype type)
{
    const uint64_t bytes = bytes_by(shortcut, count, type);

    count_volume(this_thread, shortcut->counter,
                 (struct volume){ bytes, bytes, bytes * shortcut->others, false });
}

static inline void count_sent(const struct shortcut *shortcut, MPI_Count count, MPI_Datatype type)
{
    const uint64_t bytes = bytes_by(shortcut, count, type);

    count_payload(this_thread, shortcut->counter, bytes);
    count_at_peer(shortcut->peer, bytes);
}

#define NEXT(symbol) ((__typeof__(wrap_##symbol) *)next_functions[CALL_##symbol][ENTRY_PMPI])

/*
 * A call falls from quick_ to timed_ to learn_ and the general wrapper, until one can count it.
 * Leaving for another is a jump, so all see the same FRAME.
 */
#define QUICK_ON_COMM(symbol, op, to, sent_type, before, after, ...)                               \
    int wrap_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    __attribute__((noinline)) static int learn_##symbol PARAMETERS(__VA_ARGS__)                    \
    {                                                                                              \
        {                                                                                          \
            learn(OP_##op, comm, to, sent_type);                                                   \
        }                                                                                          \
        return wrap_##symbol ARGUMENTS(__VA_ARGS__);                                               \
    }                                                                                              \
    __attribute__((noinline, flatten)) static int timed_##symbol PARAMETERS(__VA_ARGS__)           \
    {                                                                                              \
        const struct shortcut *shortcut = begin_timed(OP_##op, comm, to, FRAME);                   \
        if (!shortcut)                                                                             \
            return learn_##symbol ARGUMENTS(__VA_ARGS__);                                          \
        before;                                                                                    \
        const uint64_t start = clocks_exact();                                                     \
        const int result = NEXT(symbol) ARGUMENTS(__VA_ARGS__);                                    \
        stop_timed(shortcut->counter, start);                                                      \
        if (LIKELY(result == MPI_SUCCESS)) {                                                       \
            after;                                                                                 \
        }                                                                                          \
        shortcut->counter->calls++;                                                                \
        thread_leave(this_thread, OP_##op);                                                        \
        return result;                                                                             \
    }                                                                                              \
    __attribute__((flatten)) static int quick_##symbol PARAMETERS(__VA_ARGS__)                     \
    {                                                                                              \
        const struct shortcut *shortcut = begin_on_comm(OP_##op, comm, to, FRAME);                 \
        if (UNLIKELY(!shortcut))                                                                   \
            return timed_##symbol ARGUMENTS(__VA_ARGS__);                                          \
        before;                                                                                    \
        const int result = NEXT(symbol) ARGUMENTS(__VA_ARGS__);                                    \
        if (LIKELY(result == MPI_SUCCESS)) {                                                       \
            after;                                                                                 \
        }                                                                                          \
        return end(shortcut->counter, OP_##op, result);                                            \
    }

#define QUICK_ON_REQUEST(symbol, op, completed, ...)                                               \
    int wrap_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    __attribute__((flatten)) static int quick_##symbol PARAMETERS(__VA_ARGS__)                     \
    {                                                                                              \
        struct pending_state state;                                                                \
        struct dump_op *counter = begin_on_request(OP_##op, request, &state, FRAME);               \
        if (UNLIKELY(!counter))                                                                    \
            return wrap_##symbol ARGUMENTS(__VA_ARGS__);                                           \
        if (!state.receives)                                                                       \
            return end(counter, OP_##op, NEXT(symbol) ARGUMENTS(__VA_ARGS__));                     \
        NEED_STATUS;                                                                               \
        const int result = NEXT(symbol) ARGUMENTS(__VA_ARGS__);                                    \
        if (result == MPI_SUCCESS && (completed))                                                  \
            count_arrival(this_thread, (struct awaited){ .state = state }, status);                \
        return end(counter, OP_##op, result);                                                      \
    }

#include "probe/calls/quick.def"

#undef QUICK_ON_COMM
#undef QUICK_ON_REQUEST
#define QUICK_ON_COMM(symbol, ...) [CALL_##symbol] = (function)quick_##symbol,
#define QUICK_ON_REQUEST QUICK_ON_COMM

const function quick_wrappers[CALL_COUNT] = {
#include "probe/calls/quick.def"
};

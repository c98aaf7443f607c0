#include "server/scheduler.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/memory.h"
#include "server/threads.h"

enum {
    LONG_NICENESS = 5,
    LOOK_AGAIN_MS = 100,
    /* A query that waits for the disk uses no CPU, so a tenth of its wall time counts. */
    WALL_PER_CPU = 10,
};

struct turn {
    struct request *request; /* NULL in a free seat */
    enum query_size size;    /* of its seat */
    uid_t uid;
    enum verdict verdict;
    int64_t start, next_look;
    size_t reserved;
    bool has_low_priority, follows_eviction;
};

static struct {
    const struct schedule *plan;
    struct arena arena;
    LIST(struct turn) turns;
    TAILQ_HEAD(, request) waiting;
    enum query_size paused_from;
    atomic_bool is_closing, is_evicting;
    bool stopping;
    pthread_t dispatcher;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} scheduler = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* Counts the queries that have a seat of that size: of one user, or of all if uid is NULL. */
static size_t count_seated(enum query_size size, const uid_t *uid)
{
    size_t count = 0;

    EACH (turn, scheduler.turns)
        count += turn->request && turn->size == size && (!uid || turn->uid == *uid);
    return count;
}

static bool has_seat(enum query_size size, uid_t uid)
{
    const struct size_plan *plan = &scheduler.plan->sizes[size];

    return size < (scheduler.is_evicting ? QUERY_MEDIUM : scheduler.paused_from) &&
           count_seated(size, NULL) < plan->seats &&
           count_seated(size, &uid) < plan->seats_per_user;
}

static bool runs_evicted_query(void)
{
    EACH (turn, scheduler.turns)
        if (turn->request && turn->follows_eviction)
            return true;
    return false;
}

static bool reserve_memory(const struct request *request, size_t *held)
{
    return memory_reserve(held, request->memory,
                          request->size == QUERY_SMALL ? RESERVED_FOR_ANY_BYTES
                                                       : RESERVED_FOR_LONG_BYTES);
}

/*
 * evhttp does not read from a socket while its request is being served, so it would not notice. A
 * small query is answered regardless, since its client may only have closed its sending side.
 */
static bool is_abandoned(const struct request *request)
{
    struct pollfd client = { .fd = request->socket, .events = POLLRDHUP };

    return request->size != QUERY_SMALL && poll(&client, 1, 0) > 0;
}

static enum verdict judge_request(const struct request *request)
{
    if (scheduler.is_closing && request->size == QUERY_LARGE)
        return VERDICT_CLOSING;
    return is_abandoned(request) ? VERDICT_ABANDONED : VERDICT_GO_ON;
}

static enum verdict judge_waiting(const struct request *request)
{
    if (clock_ms() - request->arrival > scheduler.plan->wait_ms)
        return VERDICT_TOO_LATE;
    return judge_request(request);
}

/* Of the log's restart, or of another user's query that has waited for a good while. */
static bool is_in_the_way(const struct turn *turn)
{
    const int64_t long_ago = clock_ms() - scheduler.plan->wait_ms / 4;
    const struct request *other;

    pthread_mutex_lock(&scheduler.lock);
    bool is_waited_for = scheduler.paused_from <= turn->size;
    TAILQ_FOREACH(other, &scheduler.waiting, queued)
    is_waited_for |= other->uid != turn->uid && other->arrival < long_ago &&
                     (other->size == turn->size || other->memory > UNRESERVED_BYTES) &&
                     count_seated(other->size, &other->uid) == 0;
    pthread_mutex_unlock(&scheduler.lock);
    return is_waited_for;
}

static bool has_outgrown_seat(const struct turn *turn)
{
    const int allowed_ms = scheduler.plan->sizes[turn->size].cpu_ms;
    struct timespec cpu;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    const int64_t cpu_ms = cpu.tv_sec * MS_PER_SECOND + cpu.tv_nsec / NS_PER_MS;
    return allowed_ms && MAX(cpu_ms, (clock_ms() - turn->start) / WALL_PER_CPU) > allowed_ms;
}

static bool move_to_next_size(struct turn *turn)
{
    turn->request->size = turn->size + 1;
    pthread_mutex_lock(&scheduler.lock);
    const bool moves = has_seat(turn->request->size, turn->uid);
    if (moves) {
        turn->size = turn->request->size;
        pthread_cond_broadcast(&scheduler.changed);
    }
    pthread_mutex_unlock(&scheduler.lock);
    return moves;
}

static enum verdict judge_turn(struct turn *turn)
{
    const int64_t now = clock_ms();

    if (!reserve_memory(turn->request, &turn->reserved))
        return VERDICT_YIELD;
    if (now < turn->next_look)
        return VERDICT_GO_ON;
    turn->next_look = now + 1;
    if (now - turn->start > scheduler.plan->longest_run_ms ||
        (now - turn->start > scheduler.plan->fair_run_ms && is_in_the_way(turn)))
        return VERDICT_TOO_LONG;
    if (scheduler.is_evicting && turn->size != QUERY_SMALL) {
        turn->request->was_evicted = turn->size == QUERY_LARGE;
        return VERDICT_YIELD;
    }
    if (has_outgrown_seat(turn) && !move_to_next_size(turn))
        return VERDICT_YIELD;
    /* On Linux this is the thread's alone. It cannot be undone, so each turn has a new thread. */
    if (turn->size != QUERY_SMALL && !turn->has_low_priority) {
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + LONG_NICENESS);
        turn->has_low_priority = true;
    }
    return judge_request(turn->request);
}

bool turn_may_go_on(void *context, size_t memory)
{
    struct turn *turn = context;

    turn->request->memory = MAX(turn->request->memory, memory);
    if (turn->verdict == VERDICT_GO_ON)
        turn->verdict = judge_turn(turn);
    return turn->verdict == VERDICT_GO_ON;
}

static void *take_turn(void *context)
{
    struct turn *turn = context;
    struct request *request = turn->request;

    scheduler.plan->work(request, turn);
    memory_release(&turn->reserved);
    if (turn->verdict != VERDICT_YIELD)
        scheduler.plan->finish(request, turn->verdict);
    pthread_mutex_lock(&scheduler.lock);
    if (turn->verdict == VERDICT_YIELD)
        TAILQ_INSERT_TAIL(&scheduler.waiting, request, queued);
    turn->request = NULL;
    pthread_cond_broadcast(&scheduler.changed);
    pthread_mutex_unlock(&scheduler.lock);
    return NULL;
}

static void seat(struct turn new_turn)
{
    struct turn *turn = scheduler.turns.items;

    while (turn->request)
        turn++;
    TAILQ_REMOVE(&scheduler.waiting, new_turn.request, queued);
    *turn = new_turn;
    pthread_detach(thread_start("query", take_turn, turn));
}

/* A query that is no longer wanted gets a small seat, only to be finished. */
static void try_to_seat(struct request *request, bool looks_at_client)
{
    struct turn turn = { request, request->size, request->uid, .start = clock_ms() };

    turn.verdict = looks_at_client ? judge_waiting(request) : VERDICT_GO_ON;
    if (turn.verdict != VERDICT_GO_ON)
        turn.size = QUERY_SMALL;
    else
        turn.follows_eviction = request->was_evicted;
    if (has_seat(turn.size, turn.uid) && !(turn.follows_eviction && runs_evicted_query()) &&
        (turn.verdict != VERDICT_GO_ON || reserve_memory(request, &turn.reserved)))
        seat(turn);
}

/* Users who have no seat of a size come before those who want a further one. */
static void seat_waiting(bool looks_at_clients)
{
    for (int round = 0; round < 2; round++) {
        for (struct request *request = TAILQ_FIRST(&scheduler.waiting), *next; request;
             request = next) {
            next = TAILQ_NEXT(request, queued);
            if (round > 0 || count_seated(request->size, &request->uid) == 0)
                try_to_seat(request, looks_at_clients);
        }
    }
}

static bool is_idle(void)
{
    EACH (turn, scheduler.turns)
        if (turn->request)
            return false;
    return TAILQ_EMPTY(&scheduler.waiting);
}

/* Only this thread starts others, since they inherit its priority. */
static void *dispatch(void *unused)
{
    int64_t next_look = 0;

    (void)unused;
    pthread_mutex_lock(&scheduler.lock);
    while (!scheduler.stopping || !is_idle()) {
        const bool looks_at_clients = clock_ms() >= next_look;
        if (looks_at_clients)
            next_look = clock_ms() + LOOK_AGAIN_MS;
        seat_waiting(looks_at_clients);
        if (TAILQ_EMPTY(&scheduler.waiting))
            pthread_cond_wait(&scheduler.changed, &scheduler.lock);
        else
            condition_wait_ms(&scheduler.changed, &scheduler.lock, LOOK_AGAIN_MS);
    }
    pthread_mutex_unlock(&scheduler.lock);
    return NULL;
}

void scheduler_start(const struct schedule *schedule)
{
    scheduler.plan = schedule;
    scheduler.paused_from = QUERY_SIZES;
    scheduler.is_closing = scheduler.is_evicting = scheduler.stopping = false;
    TAILQ_INIT(&scheduler.waiting);
    scheduler.turns.count = 0;
    for (size_t size = 0; size < QUERY_SIZES; size++)
        scheduler.turns.count += schedule->sizes[size].seats;
    scheduler.turns.items =
        arena_alloc(&scheduler.arena, scheduler.turns.count, sizeof(struct turn));
    condition_init(&scheduler.changed);
    scheduler.dispatcher = thread_start("dispatch", dispatch, NULL);
}

bool scheduler_add(struct request *request)
{
    const struct request *other;
    size_t own = 0;

    pthread_mutex_lock(&scheduler.lock);
    TAILQ_FOREACH(other, &scheduler.waiting, queued)
    own += other->uid == request->uid;
    const bool has_room = own < scheduler.plan->waiting_per_user;
    if (has_room) {
        TAILQ_INSERT_TAIL(&scheduler.waiting, request, queued);
        pthread_cond_broadcast(&scheduler.changed);
    }
    pthread_mutex_unlock(&scheduler.lock);
    return has_room;
}

void scheduler_close(void)
{
    scheduler.is_closing = true;
}

void scheduler_stop(void)
{
    if (!scheduler.plan)
        return;
    pthread_mutex_lock(&scheduler.lock);
    scheduler.stopping = true;
    pthread_cond_broadcast(&scheduler.changed);
    pthread_mutex_unlock(&scheduler.lock);
    pthread_join(scheduler.dispatcher, NULL);
    pthread_cond_destroy(&scheduler.changed);
    arena_free(&scheduler.arena);
    scheduler.plan = NULL;
}

void scheduler_evict_long_queries(void)
{
    scheduler.is_evicting = true;
}

/* Medium queries go on for as long as large ones do, so that they do not wait for those. */
void scheduler_pause_long_queries(void)
{
    pthread_mutex_lock(&scheduler.lock);
    for (enum query_size size = QUERY_LARGE; size != QUERY_SMALL; size--) {
        scheduler.paused_from = size;
        while (count_seated(size, NULL) > 0)
            pthread_cond_wait(&scheduler.changed, &scheduler.lock);
    }
    pthread_mutex_unlock(&scheduler.lock);
}

void scheduler_resume(void)
{
    pthread_mutex_lock(&scheduler.lock);
    scheduler.paused_from = QUERY_SIZES;
    scheduler.is_evicting = false;
    pthread_cond_broadcast(&scheduler.changed);
    pthread_mutex_unlock(&scheduler.lock);
}

#include "server/pool.h"

#include <pthread.h>
#include <string.h>

#include "server/log.h"

struct worker {
    struct pool *pool;
    pthread_t thread;
    struct request **taken;
    bool busy;
    uid_t uid; /* for whom */
};

struct pool {
    const struct pool_plan *plan;
    struct arena arena;
    struct worker *workers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    TAILQ_HEAD(, request) queue;
    bool stopping;
};

static bool may_start(const struct pool *pool, const struct request *request)
{
    size_t serving = 0;

    if (pool->plan->threads_per_user == 0)
        return true;
    for (size_t i = 0; i < pool->plan->threads; i++)
        serving += pool->workers[i].busy && pool->workers[i].uid == request->uid;
    return serving < pool->plan->threads_per_user;
}

static size_t take(struct worker *worker)
{
    struct pool *pool = worker->pool;
    size_t count = 0;

    for (struct request *request = TAILQ_FIRST(&pool->queue), *next; request; request = next) {
        next = TAILQ_NEXT(request, queued);
        if (!may_start(pool, request))
            continue;
        TAILQ_REMOVE(&pool->queue, request, queued);
        worker->taken[count++] = request;
        worker->busy = true;
        worker->uid = request->uid;
        if (count >= pool->plan->batch)
            break;
    }
    return count;
}

/*
 * A request that waits on threads_per_user needs no wake-up: one of the threads that serve its user
 * takes it next.
 */
static void *work(void *context)
{
    struct worker *worker = context;
    struct pool *pool = worker->pool;

    pthread_mutex_lock(&pool->lock);
    for (size_t count; (count = take(worker)) > 0 || !pool->stopping;) {
        if (count == 0) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        pool->plan->work(worker->taken, count, (size_t)(worker - pool->workers));
        pthread_mutex_lock(&pool->lock);
        worker->busy = false;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct pool *pool_start(const struct pool_plan *plan)
{
    struct arena arena = { 0 };
    struct pool *pool = arena_alloc(&arena, 1, sizeof *pool);

    *pool = (struct pool){ plan, arena, .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER };
    TAILQ_INIT(&pool->queue);
    pool->workers = arena_alloc(&pool->arena, plan->threads, sizeof *pool->workers);
    for (struct worker *worker = pool->workers; worker < pool->workers + plan->threads; worker++) {
        worker->pool = pool;
        worker->taken = arena_alloc(&pool->arena, plan->batch + 1, sizeof(struct request *));
        int cause = pthread_create(&worker->thread, NULL, work, worker);
        if (cause != 0) {
            log_line(LOG_ERR, "cannot start a thread: %s", strerror(cause));
            exit(EXIT_FAILURE);
        }
        pthread_setname_np(worker->thread, plan->name);
    }
    return pool;
}

void pool_add(struct pool *pool, struct request *request)
{
    pthread_mutex_lock(&pool->lock);
    TAILQ_INSERT_TAIL(&pool->queue, request, queued);
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void pool_stop(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->plan->threads; i++)
        pthread_join(pool->workers[i].thread, NULL);
    struct arena arena = pool->arena;
    arena_free(&arena);
}

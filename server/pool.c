#include "server/pool.h"

#include "server/threads.h"

struct worker {
    struct pool *pool;
    pthread_t thread;
    struct request **taken;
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

static size_t take(struct worker *worker)
{
    struct pool *pool = worker->pool;
    size_t count = 0;

    while (!TAILQ_EMPTY(&pool->queue) && (count == 0 || count < pool->plan->batch)) {
        struct request *request = TAILQ_FIRST(&pool->queue);
        TAILQ_REMOVE(&pool->queue, request, queued);
        worker->taken[count++] = request;
    }
    return count;
}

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
        worker->thread = thread_start(plan->name, work, worker);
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

/* The probe's rcache code, linked in, on the machine's libucs with a sample every millisecond. */
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "collector/dumps/kind.h"
#include "common/files.h"
#include "common/launch.h"
#include "include/mpiacct_rcache.h"
#include "probe/rcache/recorder.h"
#include "tests/support/random.h"
#include "tests/ucx/cache.h"

#include "tests/support/unit.h"

enum { THREADS = 4, USES = 20000, BUFFERS = 64, LIMIT = 16, BYTES = 8192, LIVES = 100 };

extern const struct dump_kind dump_kind_rcache;

static char directory[] = "/tmp/mpiacct-rcache.XXXXXX";

struct worker {
    pthread_t thread;
    struct cache *shared;
    const char *name;
    uint64_t seed;
};

static void run_workers(void *(*work)(void *), struct cache *shared, const char *name)
{
    struct worker workers[THREADS];

    for (uint64_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){ .shared = shared, .name = name, .seed = i << 32 };
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
}

/* The sums over the records whose name begins so, as the collector reads them now. */
static struct rcache_cache recorded(const char *name)
{
    static struct rcache_dump copy;
    struct rcache_cache sum = { 0 };
    struct bundle bundle = { 0 };
    struct error err;

    memcpy(&copy, recorder_lock((struct ucx_version){ 0 }), sizeof copy);
    recorder_unlock();
    assert_int_equal(dump_kind_rcache.read(&bundle, "", (struct bytes){ &copy, sizeof copy }, &err),
                     0);
    EACH (cache, bundle_rcache(&bundle)->processes.items->caches) {
        if (cache->state < RCACHE_SAMPLED || strncmp(cache->name, name, strlen(name)) != 0)
            continue;
        sum.state = cache->state;
        for (int figure = 0; figure < RCACHE_FIGURES; figure++)
            sum.end.figures[figure] += cache->end.figures[figure];
    }
    bundle_free(&bundle);
    return sum;
}

static void wait_for_sample(void)
{
    const struct rcache_dump *dump = recorder_peek();
    const struct rcache_dump_cache *newest = &dump->caches[dump->cache_count - 1];

    for (uint64_t before = newest->seen_ms; newest->seen_ms < before + 2;)
        usleep(1000);
}

static void *use_at_random(void *context)
{
    struct worker *worker = context;
    struct mpiacct_rcache now;

    for (int i = 0; i < USES; i++) {
        cache_use(worker->shared, random_below(&worker->seed, BUFFERS), BYTES);
        if (mpiacct_rcache(&now) != 0 || now.regions > BUFFERS)
            abort();
    }
    return NULL;
}

static void threads_that_evict_lose_no_count(void **state)
{
    struct cache cache;

    (void)state;
    cache_create(&cache, "evicting", LIMIT, NO_LIMIT);
    run_workers(use_at_random, &cache, NULL);
    wait_for_sample();

    struct rcache_cache seen = recorded("evicting");
    assert_true(cache.deregistered > USES);
    assert_int_equal(seen.end.figures[RCACHE_MISSES], cache.registered);
    assert_int_equal(seen.end.figures[RCACHE_HITS], THREADS * USES - cache.registered);
    assert_int_equal(seen.end.figures[RCACHE_EVICTIONS], cache.deregistered);
    assert_int_equal(seen.end.figures[RCACHE_INVALIDATIONS], 0);
    assert_int_equal(seen.end.figures[RCACHE_REGIONS], cache_read(&cache, "num_regions"));
    assert_int_equal(seen.end.figures[RCACHE_BYTES], cache_read(&cache, "total_size"));
    cache_destroy(&cache);
}

static void hits_of_the_creator_and_of_other_threads_add_up(void **state)
{
    struct cache cache;
    struct worker other = { .shared = &cache, .seed = 1 }, creator = other;

    (void)state;
    cache_create(&cache, "hitting", NO_LIMIT, NO_LIMIT);
    assert_int_equal(pthread_create(&other.thread, NULL, use_at_random, &other), 0);
    use_at_random(&creator);
    run_workers(use_at_random, &cache, NULL);
    pthread_join(other.thread, NULL);
    cache_destroy(&cache);

    struct rcache_cache seen = recorded("hitting");
    assert_int_equal(seen.end.figures[RCACHE_MISSES], BUFFERS);
    assert_int_equal(seen.end.figures[RCACHE_HITS], (THREADS + 2) * USES - BUFFERS);
}

/* Each life: BUFFERS misses, of which all but LIMIT evict, and then one hit. */
static void *create_and_destroy(void *context)
{
    const struct worker *worker = context;

    for (int life = 0; life < LIVES; life++) {
        struct cache cache;

        cache_create(&cache, worker->name, LIMIT, NO_LIMIT);
        for (size_t buffer = 0; buffer < BUFFERS; buffer++)
            cache_use(&cache, buffer, BYTES);
        cache_use(&cache, BUFFERS - 1, BYTES);
        cache_destroy(&cache);
    }
    return NULL;
}

static void caches_destroyed_under_the_sampler_lose_no_count(void **state)
{
    struct mpiacct_rcache now;
    struct cache lasting;

    (void)state;
    cache_create(&lasting, "lasting", NO_LIMIT, NO_LIMIT);
    run_workers(create_and_destroy, NULL, "brief");
    cache_destroy(&lasting);

    struct rcache_cache seen = recorded("brief");
    assert_int_equal(seen.end.figures[RCACHE_MISSES], THREADS * LIVES * BUFFERS);
    assert_int_equal(seen.end.figures[RCACHE_EVICTIONS], THREADS * LIVES * (BUFFERS - LIMIT));
    assert_int_equal(seen.end.figures[RCACHE_HITS], THREADS * LIVES);
    assert_int_equal(seen.end.figures[RCACHE_INVALIDATIONS], 0);
    assert_int_equal(mpiacct_rcache(&now), 0);
    assert_int_equal(now.regions, 0);
    assert_int_equal(now.bytes, 0);
}

/* Comes last, since the library stays untested. */
static void the_vfs_is_never_read_while_a_cache_is_destroyed(void **state)
{
    struct cache lasting;

    (void)state;
    library_of(cache_use)->abi = NULL;
    cache_create(&lasting, "sampled", NO_LIMIT, NO_LIMIT);
    for (size_t buffer = 0; buffer < BUFFERS; buffer++)
        cache_use(&lasting, buffer, BYTES);
    run_workers(create_and_destroy, NULL, "passing");
    cache_destroy(&lasting);

    struct rcache_cache seen = recorded("sampled");
    assert_int_equal(seen.state, RCACHE_SAMPLED);
    assert_int_equal(seen.end.figures[RCACHE_REGIONS], BUFFERS);
    assert_int_equal(seen.end.figures[RCACHE_BYTES], BUFFERS * BYTES);
    assert_int_equal(seen.end.figures[RCACHE_MISSES], UNKNOWN);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_evict_lose_no_count),
        cmocka_unit_test(hits_of_the_creator_and_of_other_threads_add_up),
        cmocka_unit_test(caches_destroyed_under_the_sampler_lose_no_count),
        cmocka_unit_test(the_vfs_is_never_read_while_a_cache_is_destroyed),
    };

    /* As it loads, UCX patches the C library's madvise, which ThreadSanitizer does not survive. */
    if (argc == 1) {
        setenv("UCX_MEM_MMAP_HOOK_MODE", "none", true);
        return execl(argv[0], argv[0], "again", NULL);
    }
    if (!mkdtemp(directory))
        return 1;
    setenv(ENV_DUMP_DIR, directory, true);
    setenv(ENV_RCACHE_INTERVAL, "1", true);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove_tree(AT_FDCWD, directory);
    return failures;
}

/*
 * usage: drive ACTION...
 *
 * Does each action in turn to a registration cache. An action is a name and its numbers, as in
 * "use 0 32 4096 3"; the table at the end lists them. A limit of 0 is none.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "include/mpiacct_rcache.h"
#include "tests/ucx/cache.h"
#include "tests/ucx/clock.h"

enum { MAX_CACHES = 64, MAX_NUMBERS = 4 };

static struct cache caches[MAX_CACHES];
static struct cache *cache; /* the newest that lives */

static void create(const size_t *n)
{
    cache = cache ? cache + 1 : caches;
    cache_create(cache, "test", n[0] ? n[0] : NO_LIMIT, n[1] ? n[1] : NO_LIMIT);
}

static void stack(const size_t *n)
{
    cache_create(++cache, "ucp_rcache", n[0], NO_LIMIT);
    cache->below = cache - 1;
}

static void destroy(const size_t *n)
{
    (void)n;
    cache_destroy(cache);
    cache = cache == caches ? NULL : cache - 1;
}

static void use(const size_t *n)
{
    for (size_t i = 0; i < n[1] * n[3]; i++)
        cache_use(cache, n[0] + i % n[1], n[2]);
}

static void unmap(const size_t *n)
{
    for (size_t i = 0; i < n[1]; i++)
        buffer_unmap(n[0] + i, n[2]);
}

static void grow(const size_t *n)
{
    for (size_t second = 0; second < n[0]; second++) {
        use((const size_t[]){ second * n[1], n[1], n[2], 1 });
        clock_tick();
    }
}

static void stop_clock(const size_t *n)
{
    (void)n;
    clock_stop();
}

static void tick(const size_t *n)
{
    for (size_t second = 0; second < n[0]; second++)
        clock_tick();
}

static void refuse(const size_t *n)
{
    cache->refuses = n[0];
}

static void lock(const size_t *n)
{
    void *memory = mmap(NULL, n[0], PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (mlock(memory, n[0]) != 0)
        err(1, "mlock");
}

static void print_vfs(const size_t *n)
{
    (void)n;
    printf("%lu|%lu\n", cache_read(cache, "num_regions"), cache_read(cache, "total_size"));
}

static void print_query(const size_t *n)
{
    struct mpiacct_rcache now;
    int status = mpiacct_rcache(&now);

    (void)n;
    printf("%d|%ld|%ld|%ld|%ld\n", status, (long)now.regions, (long)now.bytes, (long)now.misses,
           (long)now.evictions);
}

static void fork_and_use(const size_t *n)
{
    int status = 0;
    pid_t child = fork();

    if (child == 0) {
        use(n);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        errx(1, "the child failed, with status %d", status);
}

static void hang(const size_t *n)
{
    (void)n;
    pause();
}

static void send_signal(const size_t *n)
{
    raise((int)n[0]);
}

static const struct action {
    const char *name;
    int numbers;
    void (*run)(const size_t *numbers);
} actions[] = {
    { "create", 2, create }, /* MAX_REGIONS MAX_BYTES */
    { "stack", 1, stack },   /* MAX_REGIONS of a cache that registers through the newest */
    { "destroy", 0, destroy },
    { "use", 4, use },           /* FIRST_BUFFER BUFFERS BYTES PASSES */
    { "fork", 4, fork_and_use }, /* the same, in a child */
    { "unmap", 3, unmap },       /* FIRST_BUFFER BUFFERS BYTES */
    { "refuse", 1, refuse },     /* 1 or 0: whether registrations fail */
    { "lock", 1, lock },         /* BYTES */
    { "clock", 0, stop_clock },
    { "tick", 1, tick },         /* SECONDS */
    { "grow", 3, grow },         /* SECONDS NEW_BUFFERS_IN_EACH BYTES */
    { "vfs", 0, print_vfs },     /* prints regions|bytes */
    { "query", 0, print_query }, /* prints status|regions|bytes|misses|evictions */
    { "hang", 0, hang },
    { "signal", 1, send_signal },
    { 0 },
};

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    for (int next = 1; next < argc;) {
        const struct action *action = actions;
        size_t numbers[MAX_NUMBERS] = { 0 };

        while (action->name && strcmp(action->name, argv[next]) != 0)
            action++;
        if (!action->name || next + action->numbers >= argc)
            errx(2, "cannot do \"%s\"", argv[next]);
        next++;
        for (int i = 0; i < action->numbers; i++)
            numbers[i] = strtoul(argv[next++], NULL, 0);
        action->run(numbers);
    }
    return 0;
}

#include "probe/count/clocks.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { CALIBRATION_ROUNDS = 4, READS_PER_ROUND = 32, PAGE_WORDS = 512, SEARCHES = 3 };

struct clocks clocks;

/* The quickest round is one that nothing interrupted. */
static uint64_t measure_read(void)
{
    uint64_t least = UINT64_MAX;

    for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
        uint64_t start = clocks_exact(), end = start;
        for (int i = 0; i < READS_PER_ROUND; i++)
            end = clocks_exact();
        if (end - start < least)
            least = end - start;
    }
    return least / READS_PER_ROUND;
}

/* Where the kernel keeps the time for clock_gettime to read, or NULL. */
static const uint64_t *find_time_page(void)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    size_t size = 0;
    void *page = NULL;

    if (!maps)
        return NULL;
    while (!page && getline(&line, &size, maps) > 0)
        if (strstr(line, " [vvar]\n"))
            sscanf(line, "%p", &page);
    free(line);
    fclose(maps);
    return page;
}

/* A system call fails on a page that the process would die of reading. */
static bool is_readable(const void *page)
{
    int ends[2];

    if (!page || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    const bool readable = write(ends[1], page, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return readable;
}

/*
 * The page's layout is the kernel's own business, so the tick is found there by its value. Valgrind
 * hides the vDSO that the page belongs to, and reports each read of it as an error.
 */
static const volatile uint64_t *find_tick_words(bool may_read)
{
    static const uint64_t never_shown[2];
    const volatile uint64_t *page =
        may_read && getauxval(AT_SYSINFO_EHDR) ? find_time_page() : NULL;

    if (!is_readable((const void *)page))
        return never_shown;
    for (int search = 0; search < SEARCHES; search++) {
        const uint64_t tick = clocks_tick();
        for (const volatile uint64_t *word = page; word + 1 < page + PAGE_WORDS; word++)
            if (word[0] == tick / NS_PER_SECOND && word[1] == tick % NS_PER_SECOND)
                return word;
    }
    return never_shown;
}

void clocks_open(bool may_read_time_page)
{
    struct timespec resolution;

    clocks = (struct clocks){ .read = clock_gettime };
    clocks.epoch_ns = clock_wall_ns() - clocks_exact();
    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    clocks.tick_ns = (uint64_t)resolution.tv_nsec;
    clocks.tick_words = find_tick_words(may_read_time_page);
    clocks.read_ns = measure_read();
}

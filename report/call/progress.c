#include "report/call/progress.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"

#define ERASE_LINE "\r\033[K"

enum { QUIET_MS = 1000, REDRAW_MS = 250 };

/* A thread draws the line, because SQLite, METIS and the server can each be silent for long. */
static struct {
    const char *activity; /* NULL while there is no thread */
    pthread_t thread;
    int stop;
    int64_t start_ms;
    bool output_is_file;
    atomic_size_t rows;
} progress;

/* A job in the background must not write over the shell's prompt. */
static bool is_watched(void)
{
    const char *terminal = getenv("TERM");

    return terminal && strcmp(terminal, "dumb") != 0 && tcgetpgrp(STDERR_FILENO) == getpgrp();
}

static void *draw_until_stopped(void *unused)
{
    struct pollfd stop = { progress.stop, POLLIN };
    bool has_drawn = false;

    for (int wait_ms = clock_ms_left(progress.start_ms + QUIET_MS, QUIET_MS);
         poll(&stop, 1, wait_ms) <= 0; wait_ms = REDRAW_MS) {
        const size_t rows = atomic_load_explicit(&progress.rows, memory_order_relaxed);
        char count[32] = "";
        if (!is_watched())
            continue;
        if (rows)
            snprintf(count, sizeof count, ", %zu rows", rows);
        dprintf(STDERR_FILENO, ERASE_LINE "mpiacct: %s (%d s%s)", progress.activity,
                (int)((clock_ms() - progress.start_ms) / MS_PER_SECOND), count);
        has_drawn = true;
    }
    if (has_drawn)
        dprintf(STDERR_FILENO, ERASE_LINE);
    return unused;
}

void progress_begin(const char *activity)
{
    struct stat output;

    progress_end();
    if (!is_watched() || (progress.stop = eventfd(0, EFD_CLOEXEC)) < 0)
        return;
    if (!progress.start_ms)
        progress.start_ms = clock_ms();
    progress.output_is_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    progress.activity = activity;
    progress.rows = 0;
    if (pthread_create(&progress.thread, NULL, draw_until_stopped, NULL) != 0) {
        progress.activity = NULL;
        close(progress.stop);
    }
}

/* Only this thread writes the count, so it needs no locked addition. */
void progress_add_row(void)
{
    atomic_store_explicit(&progress.rows,
                          atomic_load_explicit(&progress.rows, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

void progress_before_output(void)
{
    if (!progress.output_is_file)
        progress_end();
}

void progress_end(void)
{
    if (!progress.activity)
        return;
    eventfd_write(progress.stop, 1);
    pthread_join(progress.thread, NULL);
    close(progress.stop);
    progress.activity = NULL;
}

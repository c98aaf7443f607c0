#include "nettest/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "nettest/task.h"

#define CLEAR_LINE "\r\033[K"

static enum { SILENT, LINES, IN_PLACE } style;
static unsigned step, step_count;

void progress_start(unsigned steps, bool verbose)
{
    const char *terminal = getenv("TERM");
    bool has_terminal = terminal && strcmp(terminal, "dumb") != 0;
    /* srun's tasks write to pipes, and it passes on whole lines only. sbatch sets ENVIRONMENT. */
    bool watched_through_srun = has_terminal && task_find().by_srun && !getenv("ENVIRONMENT");

    step_count = steps;
    if (has_terminal && isatty(STDERR_FILENO))
        style = IN_PLACE;
    else if (verbose || watched_through_srun)
        style = LINES;
}

void progress_step(const char *format, ...)
{
    char text[64];
    va_list arguments;

    if (style == SILENT)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, style == LINES ? "[%u/%u] %s\n" : CLEAR_LINE "[%u/%u] %s", ++step, step_count,
            text);
}

void progress_end(void)
{
    if (style == IN_PLACE)
        fputs(CLEAR_LINE, stderr);
}

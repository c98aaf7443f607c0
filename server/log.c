#include "server/log.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "common/clock.h"

enum { LINE_BYTES = 1024, PERIOD_MS = 60000, LINES_PER_PERIOD = 30 };

static bool use_syslog;

void log_to_syslog(void)
{
    openlog("mpiacctd", LOG_PID, LOG_DAEMON);
    use_syslog = true;
}

__attribute__((format(printf, 2, 0))) static void write_line(int priority, const char *format,
                                                             va_list arguments)
{
    char line[LINE_BYTES];

    vsnprintf(line, sizeof line, format, arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    if (use_syslog)
        syslog(priority, "%s", line);
    else
        fprintf(stderr, "mpiacctd: %s\n", line);
}

void log_line(int priority, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(priority, format, arguments);
    va_end(arguments);
}

/* Counts a line, and returns how many were logged before it in the current period. */
static long count_line(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int64_t period_end;
    static long lines;

    pthread_mutex_lock(&lock);
    if (clock_ms() >= period_end) {
        period_end = clock_ms() + PERIOD_MS;
        lines = 0;
    }
    long before = lines++;
    pthread_mutex_unlock(&lock);
    return before;
}

void log_often(const char *format, ...)
{
    long before = count_line();
    va_list arguments;

    if (before == LINES_PER_PERIOD)
        log_line(LOG_WARNING, "further warnings are left out for up to a minute");
    if (before >= LINES_PER_PERIOD)
        return;
    va_start(arguments, format);
    write_line(LOG_WARNING, format, arguments);
    va_end(arguments);
}

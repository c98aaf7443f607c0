/* The daemon's log: stderr, or syslog once it has left the foreground. For any thread. */
#pragma once

#include <syslog.h>

void log_to_syslog(void);

void log_line(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For warnings that clients can trigger at will: at most a few a minute are logged. */
void log_often(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The daemon's log: stderr, or syslog once it has left the foreground. For any thread. */
#pragma once

#include <syslog.h>

void log_to_syslog(void);

void log_line(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A warning that clients can cause at will, of which only a few a minute are kept. */
void log_often(const char *format, ...) __attribute__((format(printf, 1, 2)));

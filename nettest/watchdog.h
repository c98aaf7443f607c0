/* A thread that gives up when a deadline passes, whatever call the others are stuck in. */
#pragma once

#include <stdint.h>

/* Replaces any earlier deadline, which is a value of now_ns. The text says what went wrong. */
void watchdog_set(int64_t deadline, const char *format, ...) __attribute__((format(printf, 2, 3)));

void watchdog_stop(void);

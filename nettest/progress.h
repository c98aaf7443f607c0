/* Tells whoever is watching, on stderr, what is being measured. Silent until started. */
#pragma once

#include <stdbool.h>

void progress_start(unsigned steps, bool verbose);
void progress_step(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Clears the line on a terminal. */
void progress_end(void);

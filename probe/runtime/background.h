#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread that takes none of the program's signals, and little of its address space. */
bool background_start(pthread_t *thread, void *(*run)(void *));

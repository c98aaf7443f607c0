/* Allocation and thread creation that end the run if they fail. */
#pragma once

#include <pthread.h>

/* Page-aligned memory that is already faulted in. Release it with free. */
void *buffer_new(size_t size);

pthread_t thread_start(void *(*run)(void *), void *argument);

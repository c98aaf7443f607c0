/* What a test cannot do without. Each gives up if it fails. */
#pragma once

#include <pthread.h>

/* Memory, for free, whose pages are in place. */
void *buffer_new(size_t size);

pthread_t thread_start(void *(*run)(void *), void *argument);

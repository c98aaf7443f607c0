/* Threads, and waits that a change of the time of day does not move. */
#pragma once

#include <pthread.h>

/* Ends the process if it cannot. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *context);

void condition_init(pthread_cond_t *condition);

/* As pthread_cond_wait, for at most that long. The condition is from condition_init. */
void condition_wait_ms(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds);

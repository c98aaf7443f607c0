/* The thread for periodic work: retention, AdminComments, and the ends that no node reported. */
#pragma once

#include "common/error.h"

int chores_start(const char *database, struct error *err);

/* Makes everything due now, as after a change of settings. */
void chores_wake(void);

/* Stops the thread. Unfinished work resumes when the daemon next starts. */
void chores_stop(void);

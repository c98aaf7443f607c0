/* The thread for what is due from time to time: retention and AdminComments. */
#pragma once

#include "common/error.h"

int chores_start(const char *database, struct error *err);

/* Makes everything due now, as after a change of settings. */
void chores_wake(void);

/* Leaves the rest for the next start. */
void chores_stop(void);

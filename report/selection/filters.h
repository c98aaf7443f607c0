/* sacct's options for choosing jobs. */
#pragma once

#include "report/call/call.h"

/* Sets the parameter "select" from the options, with sacct's defaults. Returns a status. */
int filters_apply(struct call *call);

/* The same for the options that take lists alone: no window, and no default owner. */
int filters_apply_lists(struct call *call);

/* Whether the options say which jobs are meant, beyond the defaults. */
bool filters_given(const struct call *call);

/* Makes the selection these job ids, as -j would. Returns a status. */
int filters_select_jobs(struct call *call, const char *ids);

/* The selection's window, such as "between 2025-03-01T00:00:00 and now", or NULL if it has none. */
const char *filters_window_text(struct call *call);

/* --helpstate */
void filters_print_states(void);

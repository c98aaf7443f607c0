/* The selected jobs in a few sentences. All text is inert. Call after call_find_jobs. */
#pragma once

#include "report/call/call.h"

/* "Job 4711 (melt) of alice: COMPLETED, 00:10:00" */
const char *facts_heading(struct call *call);

/* "4 ranks on 2 nodes" */
const char *facts_size(struct call *call);

/* A text field of the list, where all jobs that have it agree; else NULL. */
const char *facts_common(struct call *call, const char *field);

/* Each of these is NULL where the thing was not measured. */
const char *facts_allocation(struct call *call);
const char *facts_transport(struct call *call);
const char *facts_time(struct call *call);
const char *facts_messages(struct call *call);
const char *facts_collectives(struct call *call);

/* Sets *text to how large the messages were, or to NULL. Returns a status. */
int facts_message_sizes(struct call *call, const char **text);

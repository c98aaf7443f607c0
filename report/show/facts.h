/* The selected jobs in a few sentences. All text is inert. Call after call_find_jobs. */
#pragma once

#include "report/call/call.h"

/* "Job 4711 (melt) of alice: COMPLETED, 00:10:00"; "3 jobs of bob: 2 COMPLETED, 1 FAILED" */
const char *facts_heading(struct call *call);

struct state_count {
    const char *name; /* "unknown" for jobs without a state */
    size_t jobs;
};

struct state_counts {
    struct state_count *items;
    size_t count, capacity;
};

/* How many of the jobs are in each state, the most common first. */
struct state_counts facts_count_states(struct call *call);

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

enum { SIZE_RANGES = 4 };

struct size_range {
    double from, below; /* bytes; the last range has no end, and INFINITY there */
    double messages;
};

/* Counts the messages by size, coarsely. Returns a status. */
int facts_size_ranges(struct call *call, struct size_range ranges[SIZE_RANGES]);

/* Sets *text to how large the messages were, or to NULL. Returns a status. */
int facts_message_sizes(struct call *call, const char **text);

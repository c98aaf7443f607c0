/*
 * Decides which queries run. What a query will cost is not known beforehand, so each starts as a
 * small one. When it has used up its size's CPU time, it moves to a seat of the next size and runs
 * on at a lower priority. If no such seat is free, it is stopped, and starts again once one is. So
 * no seat is ever held for long by a query that is too large for it.
 */
#pragma once

#include "server/request.h"

struct size_plan {
    size_t seats, seats_per_user;
    int cpu_ms; /* after which a query is of the next size; 0 for the last */
};

enum verdict {
    VERDICT_GO_ON,
    VERDICT_YIELD,     /* it will run again from its start */
    VERDICT_ABANDONED, /* its client has gone */
    VERDICT_TOO_LONG,  /* see fair_run_ms */
    VERDICT_TOO_LATE,  /* it has waited for wait_ms */
    VERDICT_CLOSING,   /* see scheduler_close */
};

/* One run of a query, on a thread of its own. */
struct turn;

struct schedule {
    struct size_plan sizes[QUERY_SIZES];
    /* A query may run for longest_run_ms, but past fair_run_ms only while it is in no one's way. */
    int fair_run_ms, longest_run_ms;
    int wait_ms; /* from a query's arrival to its last start */
    size_t waiting_per_user;
    /* Must call turn_may_go_on first and then often, and return soon after that has said no. */
    void (*work)(struct request *request, struct turn *turn);
    /* Follows the request's last turn. */
    void (*finish)(struct request *request, enum verdict verdict);
};

/* The schedule must outlast the scheduler. Ends the process if it cannot start a thread. */
void scheduler_start(const struct schedule *schedule);

/* Fails if too many of that user's queries are waiting. */
bool scheduler_add(struct request *request);

/* Ends large queries from now on, since a restart of the daemon would wait for them. */
void scheduler_close(void);

/* Waits until every request is finished. */
void scheduler_stop(void);

/* A query_supervisor for the store. Once it has said no, it always does. */
bool turn_may_go_on(void *turn, size_t memory);

/* Returns once only small queries run. No others start until scheduler_resume. */
void scheduler_pause_long_queries(void);
void scheduler_resume(void);

/*
 * Stops all but the small queries, to start again after scheduler_resume. The large ones then run
 * one at a time, so that each has a better chance to finish.
 */
void scheduler_evict_long_queries(void);

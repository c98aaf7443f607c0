/* The calls that ranks are held in, and whom each waits for. */
#pragma once

#include "common/bundle/stuck.h"
#include "common/ranklist.h"
#include "report/call/call.h"

/* A call is stuck once it has taken this long, and so many times as long as is usual for it. */
enum { STUCK_SECONDS = 2, STUCK_TIMES_USUAL = 10 };

/* Those that have not come to one collective, or that could send to a receive from anyone. */
struct company {
    struct ranklist list;         /* in rising order */
    const char *text;             /* NULL if the list is empty */
    bool all_needed;              /* or else any one of them may do */
    bool is_whole;                /* no member of the communicator is unaccounted for */
    size_t waiter, first_blocked; /* deadlock_find's own */
};

/* Whether the other end of a message is being waited on too, as deadlock_find works out. */
enum wait_progress { WAIT_OPEN, WAIT_UNDER_WAY, WAIT_MET };

struct held_wait {
    struct wait_record record;
    const char *comm_name;
    bool synchronising;
    enum wait_progress progress;
    struct company *company; /* or NULL */
};

struct held_call {
    uint32_t rank;
    uint32_t op;
    bool has_free_thread;
    double stuck, usual; /* seconds, or NaN */
    double until;        /* the rank's end or the present, since the epoch */
    const char *op_name, *comm_name;
    const char *site; /* or NULL */
    LIST(struct held_wait) waits;
    LIST(struct wait_record) posted; /* in a rank's first call: see WAIT_POSTED_SEND */
};

struct held_world {
    int64_t id, number;
    uint32_t size;
    const struct row *row;        /* with its "label" */
    LIST(struct held_call) calls; /* by rank; each rank's first is its LastCall */
};

struct held_worlds {
    struct held_world *items; /* by number */
    size_t count, capacity;
};

/* Loads the selected worlds in which a rank has been in its call for so long. Returns a status. */
int held_load(struct call *call, double least_seconds, struct held_worlds *worlds);

bool held_any_stuck(const struct held_worlds *worlds);

/* The first of a rank's calls, or NULL; and the next of the same rank, or NULL. */
struct held_call *held_first(const struct held_world *world, uint32_t rank);
struct held_call *held_next(const struct held_world *world, struct held_call *held);

/* "1,3-5" or "any"; "7,8" or "any". NULL where there is none, or it is unknown. */
const char *held_peers_text(struct arena *arena, const struct held_call *held);
const char *held_tags_text(struct arena *arena, const struct held_call *held);

/* The same for any ranks or tags, which it sorts. */
const char *held_set_text(struct arena *arena, struct ranklist *set);

/* Whether the overview shows that every selected rank has finalized, which saves a query. */
bool hangs_are_ruled_out(const struct call *call);

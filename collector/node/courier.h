/* Takes a node's bundles to the database or the server, by way of the outbox if it must. */
#pragma once

#include "common/config.h"
#include "store/store.h"

/* Who waits decides what is worth trying after a failure. */
enum occasion {
    AT_STEP_END, /* the user */
    AT_EPILOG,   /* the node's next job */
    IN_PASSING,  /* nothing of this job's is at stake */
    AT_FLUSH,    /* the timer or an admin, who want it tried */
};

/* Set the first three members, and leave the rest zero. */
struct courier {
    const struct config *config;
    enum occasion occasion;
    int run_dir; /* open */

    struct store *store;
    bool has_failed;
};

/* How long any one thing may take: reading dumps, asking slurmctld, or a delivery. */
int courier_patience_ms(const struct courier *courier);

/* How long to wait for another collector: at a step's end, not for one that may be stalled. */
int courier_lock_wait_ms(const struct courier *courier);

/* Succeeds once the bundle is committed or in the outbox, when its source may be deleted. */
int courier_send(struct courier *courier, struct bytes bundle, struct error *err);

/* Delivers from the outbox, newest first, while the occasion allows. Returns how many are left. */
size_t courier_catch_up(struct courier *courier);

void courier_close(struct courier *courier);

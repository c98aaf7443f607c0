/* Delivers a node's bundles to the database or the server. What fails goes to the outbox. */
#pragma once

#include "common/config.h"
#include "store/store.h"

/*
 * Why the collector runs. That decides how long it may wait, and whether it retries after a
 * failure.
 */
enum occasion {
    AT_STEP_END, /* srun is waiting */
    AT_EPILOG,   /* the node's next job is waiting */
    IN_PASSING,  /* a hook retries what earlier jobs left */
    AT_FLUSH,    /* the timer or an admin asked: always try */
};

/* Set the first three members, and leave the rest zero. */
struct courier {
    const struct config *config;
    enum occasion occasion;
    int run_dir; /* open */

    struct store *store;
    bool has_failed;
    int too_new; /* a bundle format that the database cannot take yet, or 0 */
};

/* The timeout for one operation: reading dumps, asking slurmctld, or a delivery. */
int courier_patience_ms(const struct courier *courier);

/*
 * How long to wait for another collector's lock. Short at a step's end: its holder may be stalled.
 */
int courier_lock_wait_ms(const struct courier *courier);

/* Succeeds once the bundle is committed or in the outbox. The caller may then delete the dumps. */
int courier_send(struct courier *courier, struct bytes bundle, struct error *err);

/* Delivers from the outbox, newest first, while the occasion allows. Returns how many are left. */
size_t courier_catch_up(struct courier *courier);

void courier_close(struct courier *courier);

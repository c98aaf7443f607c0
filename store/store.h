/* The SQLite database. One thread at a time may use a store. */
#pragma once

#include <jansson.h>
#include <sys/types.h>

#include "common/bundle/bundle.h"
#include "store/row.h"

enum { STORE_VERSION = 2 };

struct store;

enum store_access { STORE_READ, STORE_WRITE };

/*
 * STORE_WRITE creates the file and its directories, and migrates it. For STORE_READ a missing
 * file is an empty database, and an older one is read as it is. A newer format is refused and left
 * untouched. Every call waits at most busy_ms for another writer. The path ":memory:" gives a
 * private database.
 */
struct store *store_open(const char *path, enum store_access access, int busy_ms,
                         struct error *err);
void store_close(struct store *store);

/* Loads between these two share one commit. Outside them, each load is its own transaction. */
int store_begin(struct store *store, struct error *err);
int store_commit(struct store *store, struct error *err);
void store_rollback(struct store *store);

enum load_result {
    LOAD_STORED,    /* now, or before: loading twice changes nothing */
    LOAD_REFUSED,   /* the bundle is at fault and will never load; the transaction goes on */
    LOAD_TOO_NEW,   /* it will load after an upgrade, so keep it; the transaction goes on */
    LOAD_TRY_LATER, /* the database is at fault; the whole transaction is rolled back */
};

enum load_result store_load(struct store *store, struct bytes encoded, struct error *err);

/*
 * Stores a job from outside Slurm, all or nothing, under the next free local number. Sets that
 * as the job_id of job, a BUNDLE_JOB, and of its finished step bundles. Users see it as "L7".
 */
int store_load_local(struct store *store, struct bundle *job, struct bundle *steps,
                     size_t step_count, struct error *err);

struct caller {
    uid_t uid;
    bool sees_all;
    bool sees_sums; /* of what the jobs that it may not see sent through an uplink */
};

/*
 * Runs sql/queries/NAME.sql, binding each :key to that member of the parameters, or to NULL.
 * The member "select" picks the jobs and steps that the query sees (see selection.h), always
 * within the caller's rights. :caller_uid, :caller_sees_all and :caller_sees_sums come from the
 * caller alone. A statement that reads the file, but neither the selection nor :caller_sees_all, is
 * refused. :monitor_rcache is that bit of a step's parts. For the members cut_rows and so on, see
 * cut.h.
 */
struct query {
    const char *name;
    const json_t *parameters; /* an object, or NULL */
    row_handler *on_row;
    void *context;
};

int store_query(struct store *store, const struct query *query, const struct caller *caller,
                struct error *err);

/*
 * Each query sees the database as of its own start. With this parameter true, its rows follow one
 * that has only a stamp: queries with equal stamps saw the same steps, with the same nodes' data.
 */
#define STAMPED_PARAMETER "stamped"

/* The text of that row, or NULL for any other. */
const char *row_stamp(const struct row *row);

/*
 * Is asked again and again while a query runs, which fails once it says no. Before a bundle is
 * opened, memory is the most that this can take; otherwise it is 0.
 */
typedef bool query_supervisor(void *context, size_t memory);

/* Holds for each later query. NULL lets them run. */
void store_supervise(struct store *store, query_supervisor *supervisor, void *context);

/*
 * Turns a query's "select" parameter into the temporary tables selected_job(id) and
 * selected_step(id). Queries reach stored data only through those two, which is what keeps one
 * user's jobs from another. Every member is optional, and all must hold:
 *
 *   jobs        [{"id": 100, "task": 3, "het": 1, "step": 0, "local": false}]; only id is needed
 *   last        true: the caller's job that was first recorded most recently
 *   uids, gids, associations    [1000]
 *   clusters, accounts, partitions, qos, states, names, nodes, wckeys, constraints    ["text"]
 *   min_nodes and max_nodes; likewise min_cpus, and min_minutes of the time limit
 *   whole_hetjob  true: an id names all parts of its heterogeneous job; false: only its own
 *   start, end  seconds since the epoch: jobs that ran at some time in between
 *               (with states: that ended in between, or for RUNNING that ran)
 *   duplicates  true: earlier runs of a requeued job or wrapped id too
 *
 * Without "select", a query sees every job that the caller may.
 */
#pragma once

#include "store/store.h"

/* Keeps the connection's last selection if the filters, the caller and the data are the same. */
int selection_apply(struct store *store, const json_t *select, const struct caller *caller,
                    struct error *err);

/* The bit that stands for a table of sql/select/derived, or 0 for any other. */
unsigned selection_derived_bit(const char *table);

/* Fills those tables if they are not yet, once the selection is made. */
int selection_derive(struct store *store, unsigned tables, struct error *err);

/* The bundles of a Slurm job, and what the reports say of it. Each fails the test on an error. */
#pragma once

#include "store/store.h"

enum { MADE_UID = 1000, MADE_START = 1700000000 };
#define MADE_START_NS (UINT64_C(1000000000) * MADE_START)

/* Of a job that has ended. roster is as its script's node has it, or NULL if that has not come. */
void made_job_end(struct bundle *bundle, uint32_t job_id, const char *roster);

/* Of a node, one of `nodes`, with what the directory holds. */
void made_step(struct bundle *bundle, uint32_t job_id, uint32_t step_id, uint32_t node,
               uint32_t nodes, int directory);

/*
 * The fields, as "Data,Reason", of the row of "mpiacct list" for a label such as "7.0"; or "".
 * Asking for a job's Reason also checks that the query "job_totals" agrees with the list.
 */
const char *listed(struct store *store, const char *label, const char *fields);

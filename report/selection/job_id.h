/* Job ids as sacct's -j takes them. */
#pragma once

#include <jansson.h>

#include "common/error.h"

enum { MAX_JOB_IDS = 10000 };

/*
 * Adds a list such as "7,8.batch,100_[1-3],200+1.0,L4", or "last", to a selection (see
 * store/selection.h). Ranges count towards MAX_JOB_IDS with each of their tasks.
 */
int job_ids_parse(const char *text, json_t *select, struct error *err);

/* What "ranks" says of the call that each rank is in. */
#pragma once

#include "report/hangs/calls.h"

#define HELD_FIELDS "StuckFor,WaitsFor,LastComm,LastTag,LastSite"

/* Runs the query "ranks", and hands on each row with those fields added. Returns a status. */
int held_query_ranks(struct call *call, const struct held_worlds *worlds, row_handler *on_row,
                     void *context);

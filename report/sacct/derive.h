/* Adds to the list's rows the fields that sacct works out from others, and applies --truncate. */
#pragma once

#include "report/call/call.h"

/* As call_query for the query "list". */
int sacct_query_list(struct call *call, row_handler *on_row, void *context);

/* The parameters of the queries on rollups. */
#pragma once

#include "report/call/call.h"

/*
 * Sets call->parameters for the queries site, site_calls, site_libraries and site_jobs, from a key
 * of --by and the options -S, -E, -u, -A, -r and -M. Unlike the list, they cover by default all
 * time and every job that the caller may see. Returns a status.
 */
int site_prepare(struct call *call, const char *key);

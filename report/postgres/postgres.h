/* Copies summaries of jobs and steps into PostgreSQL: see sql/postgres/schema.sql. */
#pragma once

#include "report/call/call.h"

/*
 * Copies whatever the caller may see and has changed since the last copy, and says how much.
 * The connection is a libpq connection string or URI. Returns a status, as in call.h.
 */
int export_postgres(struct call *call, const char *connection);

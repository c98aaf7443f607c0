/* The call sites of the selected jobs. Call after call_find_jobs. Statuses are as in call.h. */
#pragma once

#include "report/call/call.h"

enum { SITES_DEEPEST = 8 };

/*
 * Appends the rows of the view "callsites", the costliest first and that for what has no site
 * last; none where no site was recorded. They also have the columns "class" and "estimated".
 */
int sites_load(struct call *call, size_t depth, bool with_ranks, struct rows *rows);

/* Those rows at depth 1 and without ranks, which are worked out once for all who ask. */
int sites_of_overview(struct call *call, const struct rows **rows);

/* Whether any of those rows has a file and a line. */
bool sites_have_lines(const struct rows *sites);

/*
 * Sets *text to the costliest sites of some operations, as many as fit in width columns but at
 * least one: "halo.c:42 (MPI_Wait, 40%), solve (MPI_Allreduce, 12%)", with their shares of all time
 * in MPI. NULL if none has 1%. wanted lists operations and classes, as "wait,coll,MPI_Recv"; or is
 * "all". The text is not inert.
 */
int sites_costliest(struct call *call, const char *wanted, size_t width, const char **text);

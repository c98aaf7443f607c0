/* What the views of MPI worlds have in common. */
#pragma once

#include "report/call/call.h"
#include "report/table/table.h"

/* The fields that tell the rows of one world from another's. */
#define WORLD_COLUMNS                                                                              \
    { "JobID", COLUMN_TEXT, COLUMN_SEVERAL, "the step; the job, if its MPI world spans steps" },   \
    {                                                                                              \
        "World", COLUMN_INTEGER, 0, "which of the selected MPI worlds, from 1 in order of start"   \
    }

#define OPTION_COMM                                                                                \
    {                                                                                              \
        "comm", 0, "NAME", "only the communicators of this name"                                   \
    }

#define OPTION_FOLD                                                                                \
    {                                                                                              \
        "fold", 0, NULL, "join communicators of the same name and size"                            \
    }

/* Whether a table for people is of imported data, which lacks most default fields. */
bool world_is_imported(const struct call *call);

/* Passes --comm and --fold on to the queries, after call_need_mpi. Returns a status. */
int world_choose_comms(struct call *call);

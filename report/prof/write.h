/* One rank in the format of Open MPI's monitoring, from its rows of sql/queries/prof.sql. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "report/call/rows.h"

/* What the format has a place for but the job does not know, or the reverse. */
struct prof_gaps {
    bool sizes;            /* an E line has no histogram */
    bool messages;         /* point-to-point traffic was not measured */
    bool peers;            /* traffic to a peer that is not known is left out */
    bool comms;            /* so are collectives on a communicator whose members are not */
    bool no_library_lines; /* set it beforehand; cleared by an I or C line */
};

/* The first row is the rank's own. The arena is for scratch. */
void prof_write_rank(FILE *out, struct arena *arena, const struct rows *rows,
                     struct prof_gaps *gaps);

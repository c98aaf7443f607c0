/* A communicator in the output of Open MPI's monitoring: a D line and the three after it. */
#pragma once

#include "collector/import/prof.h"

#define PROF_MEMBERS_LABEL "procs:"

#define PROF_JUMBLED                                                                               \
    "lines are missing, or several ranks wrote at once (pml_monitoring_enable_output=3 gives "     \
    "each a file)"

struct prof_listing {
    struct prof_comm comm;
    uint32_t rank; /* on the lines of the classes */
    LIST(uint32_t) members;
    struct arena scratch; /* of the members; starts out zeroed, and is the caller's to free */
};

/* Reads from the current line on. The communicator's text goes into the arena. */
int prof_read_listing(struct prof_listing *listing, struct arena *arena, struct lines *lines,
                      struct error *err);

bool prof_lists_member(const struct prof_listing *listing, uint32_t rank);

/* Brings measurements to the root. Each call is collective over the team. */
#pragma once

#include "nettest/mpi/team.h"
#include "nettest/stats/sections.h"

/* Leaves the sum over all ranks in the root. Ranks that measured nothing give empty tallies. */
void gather_tallies(const struct team *team, struct tally *tallies, unsigned count);
void gather_sections(const struct team *team, struct sections *sections);

/* One rank's totals over all sections of a test. loaded stays empty in a run without load. */
struct wholes {
    struct tally isolated, loaded;
};

/* Sums them in the root, which gets the test's new result, with each node's figures. */
struct nettest_result *gather_result(struct team *team, enum test_id test, struct scale scale,
                                     struct wholes *wholes);

/* Not collective. */
void add_skipped_result(struct team *team, enum test_id test, const char *reason);

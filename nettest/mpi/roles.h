/* Which nodes measure and which congest, in each turn. */
#pragma once

#include "nettest/mpi/team.h"
#include "nettest/plan.h"

struct roles {
    bool canary;
    uint32_t canaries;
    unsigned turn_count;
    struct turn turns[CONGESTORS];
    uint32_t congestor_nodes[CONGESTORS]; /* how many each congestor has */
    /* This rank's, by turn. A canary's group is the canaries in every turn. */
    struct group groups[CONGESTORS];
    enum congestor congestors[CONGESTORS];
};

/* Collective over the team, and fails in all ranks or none. Only the root's err is set. */
int roles_assign(struct team *team, unsigned congestors, struct roles *roles, struct error *err);
void roles_free(struct roles *roles);

#include "nettest/mpi/roles.h"

#include <string.h>

#include "common/hostlist.h"

static int mark_named(struct team *team, bool *canaries, struct error *err)
{
    const struct nettest_run *run = team->run;
    struct hosts hosts;
    uint32_t count = 0;

    if (hostlist_expand(&team->arena, team->options->canaries, &hosts, err) != 0)
        return -1;
    EACH (name, hosts.names) {
        uint32_t node = 0;
        while (node < team->nodes && strcasecmp(run->nodes.items[node].name, *name) != 0)
            node++;
        if (node == team->nodes)
            return fail(err, "%.64s is not one of this step's nodes, %.300s", *name,
                        run->node_list);
        count += !canaries[node];
        canaries[node] = true;
    }
    if (count < LEAST_CANARIES || team->nodes - count < LEAST_CONGESTOR_NODES)
        return fail(err, "name at least %d of the %u nodes, and leave %d to congest",
                    LEAST_CANARIES, team->nodes, LEAST_CONGESTOR_NODES);
    return 0;
}

static int choose_canaries(struct team *team, const uint32_t *order, bool *canaries,
                           struct error *err)
{
    int status = 0;

    if (!team->options->canaries) {
        for (uint32_t i = 0; i < plan_canaries(team->nodes); i++)
            canaries[order[i]] = true;
        return 0;
    }
    if (team->run && mark_named(team, canaries, err) != 0)
        status = fail_within(err, "--canaries");
    MPI_Bcast(&status, 1, MPI_INT, ROOT, team->all);
    MPI_Bcast(canaries, (int)team->nodes, MPI_C_BOOL, ROOT, team->all);
    return status;
}

/* The congestor nodes are dealt to the turn's congestors like cards, in their shuffled order. */
static void form_groups(struct team *team, struct roles *roles, unsigned number,
                        const uint32_t *order, const bool *canaries)
{
    const struct turn *turn = &roles->turns[number];
    uint32_t *members = arena_alloc(&team->arena, team->nodes, sizeof *members);
    uint32_t size = 0, own = 0, dealt = 0;

    for (uint32_t i = 0; order[i] != team->node; i++)
        own += !canaries[order[i]];
    own %= turn->count;
    roles->congestors[number] = turn->congestors[own];

    for (uint32_t i = 0; i < team->nodes; i++) {
        /* The canaries keep the step's order, which is that of the natural ring. */
        if (roles->canary && canaries[i])
            members[size++] = i;
        if (canaries[order[i]])
            continue;
        unsigned hand = dealt++ % turn->count;
        roles->congestor_nodes[turn->congestors[hand]]++;
        if (!roles->canary && hand == own)
            members[size++] = order[i];
    }
    roles->groups[number] = group_form(team, members, size);
}

int roles_assign(struct team *team, unsigned congestors, struct roles *roles, struct error *err)
{
    uint32_t *order = arena_alloc(&team->arena, team->nodes, sizeof *order);
    bool *canaries = arena_alloc(&team->arena, team->nodes, sizeof *canaries);

    plan_shuffle(order, team->nodes, team->seed, ROLES_STREAM);
    if (choose_canaries(team, order, canaries, err) != 0)
        return -1;

    *roles = (struct roles){ .canary = canaries[team->node] };
    for (uint32_t node = 0; node < team->nodes; node++) {
        roles->canaries += canaries[node];
        if (team->run)
            team->run->nodes.items[node].canary = canaries[node];
    }
    roles->turn_count = plan_turns(congestors, team->nodes - roles->canaries, roles->turns);
    for (unsigned number = 0; number < roles->turn_count; number++)
        form_groups(team, roles, number, order, canaries);
    return 0;
}

void roles_free(struct roles *roles)
{
    for (unsigned number = 0; number < roles->turn_count; number++)
        group_free(&roles->groups[number]);
}

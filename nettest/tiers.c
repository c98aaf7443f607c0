#include "nettest/tiers.h"

#include <string.h>
#include <sys/param.h>

#include "nettest/plan.h"

struct placed {
    const char *key;  /* the path down to the switch */
    const char *name; /* of the switch */
    uint32_t node;
};

static int by_key(const void *left, const void *right)
{
    return strverscmp(((const struct placed *)left)->key, ((const struct placed *)right)->key);
}

/* Sorted, so that switches with one parent are next to each other. */
static struct placed *place_at(struct arena *arena, const struct switch_path *paths, uint32_t nodes,
                               uint32_t height)
{
    struct placed *placed = arena_alloc(arena, nodes, sizeof *placed);

    for (uint32_t node = 0; node < nodes; node++) {
        const size_t length = paths[node].names.count;
        const size_t kept = length > height ? length - height : 1;
        placed[node] = (struct placed){ "", paths[node].names.items[kept - 1], node };
        for (size_t i = 0; i < kept; i++)
            placed[node].key =
                arena_printf(arena, "%s\n%s", placed[node].key, paths[node].names.items[i]);
    }
    qsort(placed, nodes, sizeof *placed, by_key);
    return placed;
}

static struct tier add_tier(struct arena *arena, struct nettest_run *run,
                            const struct switch_path *paths, uint32_t height)
{
    const uint32_t nodes = (uint32_t)run->nodes.count;
    const struct placed *placed = place_at(arena, paths, nodes, height);
    struct tier tier = { .switch_of = arena_alloc(arena, nodes, sizeof *tier.switch_of),
                         .first = run->switches.count };

    for (uint32_t i = 0; i < nodes; i++) {
        if (i == 0 || by_key(&placed[i - 1], &placed[i]) != 0)
            nettest_add_switch(arena, run, placed[i].name, height);
        run->switches.items[run->switches.count - 1].nodes++;
        tier.count = (uint32_t)(run->switches.count - tier.first);
        tier.switch_of[placed[i].node] = tier.count - 1;
    }
    return tier;
}

uint32_t tiers_find(struct arena *arena, struct nettest_run *run, const struct switch_path *paths,
                    struct tier tiers[MOST_TIERS])
{
    uint32_t count = 1;

    for (size_t node = 0; node < run->nodes.count; node++)
        if (paths[node].names.count == 0)
            return 0;
    tiers[0] = add_tier(arena, run, paths, 0);
    for (size_t node = 0; node < run->nodes.count; node++)
        run->nodes.items[node].leaf = tiers[0].switch_of[node];
    if (tiers[0].count < 2)
        return 0;
    for (uint32_t height = 1; height < MOST_TIERS; height++) {
        const struct tier tier = add_tier(arena, run, paths, height);
        if (tier.count > 1 && tier.count < tiers[count - 1].count)
            tiers[count++] = tier;
        else
            run->switches.count = tier.first;
    }
    return count;
}

void tier_list_members(struct arena *arena, struct tier *tier, uint32_t nodes)
{
    tier->count = 0;
    tier->begin = arena_alloc(arena, nodes + 1, sizeof *tier->begin);
    tier->members = arena_alloc(arena, nodes, sizeof *tier->members);
    for (uint32_t node = 0; node < nodes; node++) {
        tier->count = MAX(tier->count, tier->switch_of[node] + 1);
        tier->begin[tier->switch_of[node]]++;
    }
    for (uint32_t i = 0; i < tier->count; i++)
        tier->begin[i + 1] += tier->begin[i];
    /* Each entry of begin is now its switch's end, and is filled backwards to its beginning. */
    for (uint32_t node = nodes; node-- > 0;)
        tier->members[--tier->begin[tier->switch_of[node]]] = node;
}

static uint32_t size_of(const struct tier *tier, uint32_t which)
{
    return tier->begin[which + 1] - tier->begin[which];
}

uint32_t tier_streams(const struct tier *tier)
{
    uint32_t streams = tier->count < LEAST_NODES_TO_BLAME ? 1 : UINT32_MAX;

    for (uint32_t i = 0; i < tier->count; i++)
        streams = MIN(streams, size_of(tier, i));
    return streams;
}

static uint32_t place_of(const struct tier *tier, uint32_t node)
{
    const uint32_t *members = tier->members + tier->begin[tier->switch_of[node]];
    uint32_t place = 0;

    while (members[place] != node)
        place++;
    return place;
}

uint32_t tier_partner_inside(const struct tier *tier, uint32_t node, uint32_t round)
{
    const uint32_t own = tier->switch_of[node], size = size_of(tier, own);
    const uint32_t other = plan_partner(place_of(tier, node), size, round % plan_rounds(size));

    return other == NO_PARTNER ? other : tier->members[tier->begin[own] + other];
}

/*
 * Where not all can meet, each first meets the switches before and after it. One of them has the
 * same parent, so a slow uplink of that parent does not make its children look slow.
 */
static uint32_t partner_switch(uint32_t own, uint32_t count, uint32_t round)
{
    if (plan_rounds(count) <= UPLINK_ROUNDS || round >= 2)
        return plan_partner(own, count, round % plan_rounds(count));
    const uint32_t other = own % 2 == round ? own + 1 : own - 1;
    return other < count ? other : NO_PARTNER;
}

/* Other nodes go first in each round, so that a slow node is not taken for a slow uplink. */
static uint32_t first_in_round(const struct tier *tier, uint32_t which, uint32_t round)
{
    const uint32_t size = size_of(tier, which);

    return round * MAX(1, size / UPLINK_ROUNDS) % size;
}

uint32_t tier_partner_outside(const struct tier *tier, uint32_t node, uint32_t round,
                              uint32_t streams)
{
    const uint32_t own = tier->switch_of[node], size = size_of(tier, own);
    const uint32_t other = partner_switch(own, tier->count, round);
    const uint32_t stream = (place_of(tier, node) + size - first_in_round(tier, own, round)) % size;

    if (other == NO_PARTNER || stream >= streams)
        return NO_PARTNER;
    return tier->members[tier->begin[other] +
                         (first_in_round(tier, other, round) + stream) % size_of(tier, other)];
}

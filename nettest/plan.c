#include "nettest/plan.h"

#include "common/hash.h"

enum { NODES_PER_CANARY = 5 };

void plan_shuffle(uint32_t *order, uint32_t count, uint64_t seed, uint64_t stream)
{
    uint64_t key = hash_add(hash_add(0, seed), stream);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = (uint32_t)(hash_add(key, i) % (i + 1));
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}

uint32_t plan_rounds(uint32_t count)
{
    return count % 2 ? count : count - 1;
}

/*
 * Players stand in a circle of odd length, and those whose places add up to the round meet. The
 * one left over meets the player outside the circle, if there is one.
 */
uint32_t plan_partner(uint32_t player, uint32_t count, uint32_t round)
{
    uint32_t circle = plan_rounds(count);

    if (player == circle)
        return (round % 2 ? round + circle : round) / 2;

    uint32_t partner = (round + circle - player) % circle;
    if (partner != player)
        return partner;
    return circle < count ? circle : NO_PARTNER;
}

uint32_t plan_canaries(uint32_t nodes)
{
    uint32_t canaries = (nodes + NODES_PER_CANARY - 1) / NODES_PER_CANARY;

    return canaries < LEAST_CANARIES ? LEAST_CANARIES : canaries;
}

unsigned plan_turns(unsigned congestors, uint32_t nodes, struct turn turns[CONGESTORS])
{
    unsigned at_once = nodes / LEAST_CONGESTOR_NODES;
    unsigned count = (__builtin_popcount(congestors) + at_once - 1) / at_once;
    unsigned dealt = 0;

    for (unsigned i = 0; i < count; i++)
        turns[i].count = 0;
    for (enum congestor congestor = 0; congestor < CONGESTORS && count; congestor++) {
        if (congestors & 1u << congestor) {
            struct turn *turn = &turns[dealt++ % count];
            turn->congestors[turn->count++] = congestor;
        }
    }
    return count;
}

/* Who meets whom. Every rank works this out alone, and gets the same answer from the same seed. */
#pragma once

#include "common/bundle/nettest.h"

enum { LEAST_CANARIES = 2, LEAST_CONGESTOR_NODES = 2 };
#define NO_PARTNER UINT32_MAX

enum { ROLES_STREAM, SURVEY_STREAM };

/* Each lane has rings of its own. */
static inline uint64_t plan_ring_stream(uint32_t lane, uint64_t ring)
{
    return (lane + UINT64_C(1)) << 32 | ring;
}

/* Puts 0 to count - 1 in a random order that depends only on the seed and the stream. */
void plan_shuffle(uint32_t *order, uint32_t count, uint64_t seed, uint64_t stream);

/* A round-robin tournament: so many rounds bring every two of count players together once. */
uint32_t plan_rounds(uint32_t count);
uint32_t plan_partner(uint32_t player, uint32_t count, uint32_t round);

/* A fifth of the nodes, rounded up as GPCNeT does. */
uint32_t plan_canaries(uint32_t nodes);

/* Congestors that run at the same time, and share all the congestor nodes among them. */
struct turn {
    unsigned count;
    enum congestor congestors[CONGESTORS];
};

/* Deals a set of congestors, a bit each, into as few turns as the nodes allow; returns how many. */
unsigned plan_turns(unsigned congestors, uint32_t nodes, struct turn turns[CONGESTORS]);

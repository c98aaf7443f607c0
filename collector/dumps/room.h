/*
 * Keeps the ranks' communicators within a budget while a node's dumps are read, so that the last
 * rank finds as much room as the first.
 */
#pragma once

#include "common/bundle/shed.h"

/* Starts out zeroed, but for the directory. */
struct room {
    int directory; /* of the dumps */
    enum shedding level;
    LIST(uint32_t) local_ranks; /* of any world on this node, in order; from SHED_DETAIL on */
};

/* Call after each dump. Packs bundle->comm_arena when it is full, shedding if that is not enough.
 */
void room_make(struct room *room, struct bundle *bundle);

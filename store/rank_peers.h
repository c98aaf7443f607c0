/* A rank's peers of one kind, summed over communicators. A dense job has millions of them. */
#pragma once

#include "common/bundle/traffic.h"

/* Starts out zeroed but for the arena, and serves one rank after another. */
struct rank_peers {
    struct arena *arena;
    struct peer_record *items, *spare;
    size_t count, capacity;
};

/* Adds the communicator's peers of that kind. */
void rank_peers_add(struct rank_peers *peers, const struct comm_record *comm, uint32_t kind);

/* Leaves one entry for each peer, in the order of SQL: PEER_OTHER, which is NULL there, first. */
void rank_peers_merge(struct rank_peers *peers);

/* The congestors' traffic. */
#pragma once

#include "nettest/mpi/team.h"
#include "nettest/stats/tally.h"

enum { ONE_SIDED_CONGESTORS = 1 << CONGESTOR_PUT_INCAST | 1 << CONGESTOR_GET_BROADCAST };

/* The size of a congestor's buffer, and of the window that it needs. */
size_t congest_bytes(const struct options *options);

/* A rank's throughput, in a congestor of so many nodes. */
struct scale congest_scale(const struct options *options, enum congestor congestor, uint32_t nodes);

/* Sends until the canaries have called congestion_await and then congestion_end. */
void congest(const struct team *team, const struct group *group, enum congestor congestor,
             int64_t budget, struct tally *throughput);

/* For canaries, the nodes that measure: returns once all congestors run and queues have filled. */
void congestion_await(const struct team *team, int64_t budget);
void congestion_end(const struct team *team);

/* Two nodes measure the link between them, each lane by itself, and wait for nobody else. */
#pragma once

#include "nettest/mpi/team.h"
#include "nettest/stats/histogram.h"

struct meeting {
    const struct team *team;
    int64_t duration; /* of one measurement */
    int partner;
    char *send, *receive;
    struct histogram times;
};

/* For so many measurements within the budget, in nanoseconds. */
void meeting_open(struct meeting *meeting, const struct team *team, int64_t budget,
                  unsigned measurements);
void meeting_close(struct meeting *meeting);

/*
 * Collective over the team. Each gives the mean over the node's lanes, in usec or in MiB/s; NaN if
 * the other node is NO_PARTNER.
 */
double meet_for_latency(struct meeting *meeting, uint32_t node);
double meet_for_bandwidth(struct meeting *meeting, uint32_t node);

/* Collective over the team: whether any rank is past that time. */
bool meeting_time_is_up(const struct meeting *meeting, int64_t end);

#include "nettest/mpi/meeting.h"

#include <math.h>
#include <string.h>

#include "nettest/mpi/direct.h"
#include "nettest/plan.h"
#include "nettest/resources.h"
#include "nettest/stats/tally.h"
#include "nettest/stopwatch.h"

enum {
    LARGE_MESSAGE = 128 << 10,
    MOST_IN_FLIGHT = 16,
    LONGEST_MEETING = 20 * NS_PER_MS,
    LEAST_EXCHANGES = 5,
};

enum { DATA_TAG, GO_ON_TAG };

void meeting_open(struct meeting *meeting, const struct team *team, int64_t budget,
                  unsigned measurements)
{
    *meeting = (struct meeting){
        .team = team,
        .duration = least(LONGEST_MEETING, budget / measurements),
        .send = buffer_new(LARGE_MESSAGE),
        .receive = buffer_new(LARGE_MESSAGE),
    };
}

void meeting_close(struct meeting *meeting)
{
    free(meeting->send);
    free(meeting->receive);
}

/*
 * Returns whether both partners want to continue. This exchange is also the one that is timed for
 * latency.
 */
static bool both_go_on(const struct meeting *meeting, bool wish)
{
    uint64_t own = wish, other;

    direct.Sendrecv(&own, 1, MPI_UINT64_T, meeting->partner, GO_ON_TAG, &other, 1, MPI_UINT64_T,
                    meeting->partner, GO_ON_TAG, meeting->team->all, MPI_STATUS_IGNORE);
    return own && other;
}

/* Medians, so that a rank that lost its processor for a moment does not make its node slow. */
static double median(const struct meeting *meeting, struct scale scale)
{
    return scale_value(scale, histogram_quantile(&meeting->times, 0.5));
}

static double measure_latency(struct meeting *meeting)
{
    bool go_on = both_go_on(meeting, true);
    int64_t last = now_ns(), end = last + meeting->duration;

    memset(&meeting->times, 0, sizeof meeting->times);
    /*
     * One side can run an exchange ahead, which makes long and short ones alternate. So time them
     * in pairs.
     */
    while (go_on) {
        both_go_on(meeting, true);
        go_on = both_go_on(meeting, last < end || meeting->times.total < LEAST_EXCHANGES);
        int64_t now = now_ns();
        histogram_add(&meeting->times, now - last);
        last = now;
    }
    return median(meeting, (struct scale){ UNITS_USEC, 2 });
}

static void stream(const struct meeting *meeting, int messages)
{
    MPI_Request requests[2 * MOST_IN_FLIGHT];
    MPI_Status statuses[LENGTH(requests)];

    for (int i = 0; i < messages; i++)
        direct.Irecv(meeting->receive, LARGE_MESSAGE, MPI_BYTE, meeting->partner, DATA_TAG,
                     meeting->team->all, &requests[i]);
    for (int i = 0; i < messages; i++)
        direct.Isend(meeting->send, LARGE_MESSAGE, MPI_BYTE, meeting->partner, DATA_TAG,
                     meeting->team->all, &requests[messages + i]);
    direct.Waitall(2 * messages, requests, statuses);
}

/*
 * Starts with one message in flight and doubles while there is time, so that a very slow link is
 * not flooded.
 */
static double measure_bandwidth(struct meeting *meeting)
{
    bool go_on = both_go_on(meeting, true);
    int64_t end = now_ns() + meeting->duration;
    int messages = 0;

    while (go_on) {
        if (messages < MOST_IN_FLIGHT) {
            messages = messages ? 2 * messages : 1;
            memset(&meeting->times, 0, sizeof meeting->times);
        }
        int64_t start = now_ns();
        stream(meeting, messages);
        go_on = both_go_on(meeting, now_ns() < end);
        histogram_add(&meeting->times, now_ns() - start);
    }
    return median(meeting, (struct scale){ UNITS_MIB_PER_SECOND, messages * LARGE_MESSAGE });
}

static double meet(struct meeting *meeting, uint32_t node, double (*measure)(struct meeting *))
{
    const struct team *team = meeting->team;
    double figure = NAN;

    if (node != NO_PARTNER) {
        meeting->partner = (int)(node * team->lanes + team->lane);
        figure = measure(meeting);
    }
    wait_gently(team->all);
    MPI_Allreduce(MPI_IN_PLACE, &figure, 1, MPI_DOUBLE, MPI_SUM, team->on_node);
    return figure / team->lanes;
}

double meet_for_latency(struct meeting *meeting, uint32_t node)
{
    return meet(meeting, node, measure_latency);
}

double meet_for_bandwidth(struct meeting *meeting, uint32_t node)
{
    return meet(meeting, node, measure_bandwidth);
}

bool meeting_time_is_up(const struct meeting *meeting, int64_t end)
{
    int late = now_ns() > end;

    MPI_Allreduce(MPI_IN_PLACE, &late, 1, MPI_INT, MPI_MAX, meeting->team->all);
    return late;
}

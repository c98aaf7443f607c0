#include "nettest/mpi/survey.h"

#include <math.h>
#include <string.h>

#include "nettest/mpi/direct.h"
#include "nettest/plan.h"
#include "nettest/progress.h"
#include "nettest/record.h"
#include "nettest/resources.h"
#include "nettest/stats/outliers.h"
#include "nettest/stats/tally.h"
#include "nettest/stopwatch.h"

enum {
    LARGE_MESSAGE = 128 << 10,
    MOST_IN_FLIGHT = 16,
    LONGEST_MEETING = 20 * NS_PER_MS,
    LEAST_EXCHANGES = 5,
    /* A node can be blamed once it has had this many partners. */
    LEAST_ROUNDS = 3,
};

enum { DATA_TAG, GO_ON_TAG };

struct meeting {
    MPI_Comm comm;
    int partner;
    int64_t duration;
    char *send, *receive;
    struct histogram times;
};

/*
 * Returns whether both partners want to continue. This exchange is also the one that is timed for
 * latency.
 */
static bool both_go_on(const struct meeting *meeting, bool wish)
{
    uint64_t own = wish, other;

    direct.Sendrecv(&own, 1, MPI_UINT64_T, meeting->partner, GO_ON_TAG, &other, 1, MPI_UINT64_T,
                    meeting->partner, GO_ON_TAG, meeting->comm, MPI_STATUS_IGNORE);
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
                     meeting->comm, &requests[i]);
    for (int i = 0; i < messages; i++)
        direct.Isend(meeting->send, LARGE_MESSAGE, MPI_BYTE, meeting->partner, DATA_TAG,
                     meeting->comm, &requests[messages + i]);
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

/* Returns the mean over the node's lanes, or NaN without a partner. */
static double meet(const struct team *team, struct meeting *meeting,
                   double (*measure)(struct meeting *))
{
    double figure = meeting->partner == MPI_PROC_NULL ? NAN : measure(meeting);

    wait_gently(team->all);
    MPI_Allreduce(MPI_IN_PLACE, &figure, 1, MPI_DOUBLE, MPI_SUM, team->on_node);
    return figure / team->lanes;
}

static bool time_is_up(const struct team *team, int64_t end)
{
    int late = now_ns() > end;

    MPI_Allreduce(MPI_IN_PLACE, &late, 1, MPI_INT, MPI_MAX, team->all);
    return late;
}

/* With few nodes, the same pair meets in several rounds. Its best result counts. */
static void hold_rounds(struct team *team, struct meeting *meeting, struct meetings *own)
{
    int64_t budget = team_take_share(team), end = now_ns() + budget;
    uint32_t *order = arena_alloc(&team->arena, team->nodes, sizeof *order), place = 0;

    meeting->duration = least(LONGEST_MEETING, budget / (2 * SURVEY_ROUNDS));
    plan_shuffle(order, team->nodes, team->seed, SURVEY_STREAM);
    while (order[place] != team->node)
        place++;
    for (uint32_t round = 0; round < SURVEY_ROUNDS; round++) {
        if (time_is_up(team, round < LEAST_ROUNDS ? team->deadline : end))
            return;

        uint32_t slot = round % plan_rounds(team->nodes);
        uint32_t other = plan_partner(place, team->nodes, slot);
        meeting->partner = MPI_PROC_NULL;
        if (other != NO_PARTNER) {
            own->partners[slot] = order[other];
            meeting->partner = (int)(order[other] * team->lanes + team->lane);
        }
        own->latency[slot] = fmin(own->latency[slot], meet(team, meeting, measure_latency));
        own->bandwidth[slot] = fmax(own->bandwidth[slot], meet(team, meeting, measure_bandwidth));
    }
}

static void judge(struct team *team, const struct meetings *own)
{
    struct meetings *all = team->run ? arena_alloc(&team->arena, team->nodes, sizeof *all) : NULL;

    team->slowest_bandwidth = INFINITY;
    for (size_t slot = 0; slot < SURVEY_ROUNDS; slot++)
        team->slowest_bandwidth = fmin(team->slowest_bandwidth, own->bandwidth[slot]);
    MPI_Allreduce(MPI_IN_PLACE, &team->slowest_bandwidth, 1, MPI_DOUBLE, MPI_MIN, team->all);
    if (team->lane == 0)
        MPI_Gather(own, sizeof *own, MPI_BYTE, all, sizeof *own, MPI_BYTE, ROOT, team->leaders);
    if (all) {
        outliers_find(&team->arena, team->run, all);
        record_checkpoint(team->run);
    }
}

void survey(struct team *team)
{
    struct meeting meeting = {
        .comm = team->all,
        .send = buffer_new(LARGE_MESSAGE),
        .receive = buffer_new(LARGE_MESSAGE),
    };
    struct meetings own = { 0 };

    progress_step("nodes in pairs");
    for (size_t slot = 0; slot < SURVEY_ROUNDS; slot++)
        own.latency[slot] = own.bandwidth[slot] = NAN;
    hold_rounds(team, &meeting, &own);
    judge(team, &own);
    free(meeting.send);
    free(meeting.receive);
}

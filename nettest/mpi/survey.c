#include "nettest/mpi/survey.h"

#include <math.h>

#include "nettest/mpi/meeting.h"
#include "nettest/mpi/switch_survey.h"
#include "nettest/plan.h"
#include "nettest/progress.h"
#include "nettest/record.h"
#include "nettest/stats/outliers.h"
#include "nettest/stopwatch.h"

/* A node can be blamed once it has had this many partners. */
enum { LEAST_ROUNDS = 3 };

/* With few nodes, the same pair meets in several rounds. Its best result counts. */
static void hold_rounds(struct team *team, struct meeting *meeting, int64_t end,
                        struct meetings *own)
{
    uint32_t *order = arena_alloc(&team->arena, team->nodes, sizeof *order), place = 0;

    plan_shuffle(order, team->nodes, team->seed, SURVEY_STREAM);
    while (order[place] != team->node)
        place++;
    for (uint32_t round = 0; round < SURVEY_ROUNDS; round++) {
        if (meeting_time_is_up(meeting, round < LEAST_ROUNDS ? team->deadline : end))
            return;

        uint32_t slot = round % plan_rounds(team->nodes);
        uint32_t other = plan_partner(place, team->nodes, slot);
        if (other != NO_PARTNER)
            other = own->partners[slot] = order[other];
        own->latency[slot] = fmin(own->latency[slot], meet_for_latency(meeting, other));
        own->bandwidth[slot] = fmax(own->bandwidth[slot], meet_for_bandwidth(meeting, other));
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
    if (all)
        outliers_find(&team->arena, team->run, all);
}

void survey(struct team *team)
{
    struct meetings own = { 0 };
    struct meeting meeting;

    progress_step("nodes in pairs");
    switches_gather(team);
    team->shares_left += team->tier_count > 0;
    for (size_t slot = 0; slot < SURVEY_ROUNDS; slot++)
        own.latency[slot] = own.bandwidth[slot] = NAN;

    const int64_t budget = team_take_share(team);
    meeting_open(&meeting, team, budget, 2 * SURVEY_ROUNDS);
    hold_rounds(team, &meeting, now_ns() + budget, &own);
    meeting_close(&meeting);
    judge(team, &own);
    survey_switches(team);
    if (team->run)
        record_checkpoint(team->run);
}

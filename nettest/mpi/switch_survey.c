#include "nettest/mpi/switch_survey.h"

#include <stdio.h>
#include <string.h>

#include "nettest/mpi/meeting.h"
#include "nettest/task.h"
#include "nettest/uplinks.h"

enum { PATH_BYTES = 1024, MEETINGS_IN_ROUND = 5 };

/* In the root, each node's path; elsewhere NULL. Names travel with a newline after each. */
static struct switch_path *gather_paths(struct team *team)
{
    struct arena *arena = &team->arena;
    const struct switch_path path = task_switches(arena);
    char own[PATH_BYTES] = "";
    char(*all)[PATH_BYTES] = team->run ? arena_alloc(arena, team->nodes, sizeof *all) : NULL;

    EACH (name, path.names)
        snprintf(own + strlen(own), sizeof own - strlen(own), "%s\n", *name);
    MPI_Gather(own, PATH_BYTES, MPI_CHAR, all, PATH_BYTES, MPI_CHAR, ROOT, team->leaders);
    if (!all)
        return NULL;

    struct switch_path *paths = arena_alloc(arena, team->nodes, sizeof *paths);
    for (uint32_t node = 0; node < team->nodes; node++) {
        char *rest = all[node];
        for (const char *name; (name = strsep(&rest, "\n")) && *name;)
            *LIST_ADD(arena, &paths[node].names) = arena_text(arena, name, PATH_BYTES);
    }
    return paths;
}

void switches_gather(struct team *team)
{
    if (team->options->node_per_rank)
        return;

    const struct switch_path *paths = team->lane == 0 ? gather_paths(team) : NULL;
    if (paths)
        team->tier_count = tiers_find(&team->arena, team->run, paths, team->tiers);
    MPI_Bcast(&team->tier_count, 1, MPI_UINT32_T, ROOT, team->all);
    for (struct tier *tier = team->tiers; tier < team->tiers + team->tier_count; tier++) {
        if (!paths)
            tier->switch_of = arena_alloc(&team->arena, team->nodes, sizeof *tier->switch_of);
        MPI_Bcast(tier->switch_of, (int)team->nodes, MPI_UINT32_T, ROOT, team->all);
        tier_list_members(&team->arena, tier, team->nodes);
    }
}

/* Each round meets inside and across, so that a load which comes or goes slows both alike. */
static void hold_rounds(struct meeting *meeting, const struct tier *tier, struct crossings *own)
{
    const struct team *team = meeting->team;
    const uint32_t streams = tier_streams(tier);

    for (uint32_t round = 0; round < UPLINK_ROUNDS; round++) {
        if (meeting_time_is_up(meeting, team->deadline))
            return;
        const uint32_t inside = tier_partner_inside(tier, team->node, round);
        const uint32_t other = tier_partner_outside(tier, team->node, round, 1);
        own->inside_latency[round] = meet_for_latency(meeting, inside);
        own->inside_bandwidth[round] = meet_for_bandwidth(meeting, inside);
        own->latency[round] = meet_for_latency(meeting, other);
        own->bandwidth[round] = own->full_bandwidth[round] = meet_for_bandwidth(meeting, other);
        if (streams > 1)
            own->full_bandwidth[round] =
                meet_for_bandwidth(meeting, tier_partner_outside(tier, team->node, round, streams));
    }
}

static void survey_tier(struct team *team, struct meeting *meeting, uint32_t level)
{
    struct crossings own = crossings_unknown();
    struct crossings *all = team->run ? arena_alloc(&team->arena, team->nodes, sizeof *all) : NULL;

    hold_rounds(meeting, &team->tiers[level], &own);
    if (team->lane == 0)
        MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, ROOT, team->leaders);
    if (all)
        uplinks_judge(team->run, team->tiers, level, all);
}

void survey_switches(struct team *team)
{
    struct meeting meeting;

    if (team->tier_count == 0)
        return;
    meeting_open(&meeting, team, team_take_share(team),
                 team->tier_count * UPLINK_ROUNDS * MEETINGS_IN_ROUND);
    for (uint32_t i = 0; i < team->tier_count; i++)
        survey_tier(team, &meeting, i);
    meeting_close(&meeting);
}

#include "nettest/mpi/gather.h"
#include "nettest/mpi/measure.h"
#include "nettest/mpi/suites.h"
#include "nettest/mpi/survey.h"
#include "nettest/progress.h"
#include "nettest/record.h"

static void run_test(struct team *team, const struct group *group, enum test_id test,
                     struct sections *sections)
{
    const char *obstacle = measure_obstacle(team, test, group->size);
    int64_t budget = team_take_share(team);
    struct wholes wholes = { 0 };

    progress_step("%s", tests[test].name);
    if (obstacle) {
        add_skipped_result(team, test, obstacle);
        return;
    }
    measure(team, group, test, budget, sections);
    sections_sum(sections, &wholes.isolated);
    if (gather_result(team, test, pattern_scale(team->options, test, group->size), &wholes))
        record_checkpoint(team->run);
}

void run_isolated(struct team *team)
{
    const struct options *options = team->options;
    struct sections *sections = arena_alloc(&team->arena, 1, sizeof *sections);
    uint32_t *nodes = arena_alloc(&team->arena, team->nodes, sizeof *nodes);

    for (uint32_t i = 0; i < team->nodes; i++)
        nodes[i] = i;
    struct group everyone = group_form(team, nodes, team->nodes);

    team->shares_left = 1 + __builtin_popcount(options->tests);
    if (team->run)
        progress_start(team->shares_left, options->verbose);
    survey(team);
    for (enum test_id test = 0; test < TESTS; test++)
        if (options->tests & 1u << test)
            run_test(team, &everyone, test, sections);
    group_free(&everyone);
}

/* Rows for the list of steps that a job started (common/roster.h). */
#include <string.h>

#include "common/roster.h"
#include "store/load.h"
#include "store/statement.h"

static int add_step(struct store *store, int64_t job, int64_t step_id, char mark, struct error *err)
{
    const char text[] = { mark, '\0' };

    return sql_run(store, "load/add_roster_step.sql",
                   SQL_BIND({ ":job", sql_integer(job) }, { ":step_id", sql_integer(step_id) },
                            { ":mark", sql_text(text) }),
                   err);
}

int load_roster(struct store *store, const struct bundle *bundle, int64_t job, struct error *err)
{
    const struct job_facts *facts = &bundle->job;
    const char *marks = facts->roster ? facts->roster : "";
    /* After a requeue, Slurm may count on from the steps of the earlier run. */
    size_t step = bundle->restart ? strspn(marks, (const char[]){ ROSTER_UNKNOWN, '\0' }) : 0;

    if (facts->roster_state == ROSTER_NOT_KEPT)
        return 0;
    if (sql_run(store, "load/add_roster.sql",
                SQL_BIND({ ":job", sql_integer(job) },
                         { ":is_whole", sql_integer(facts->roster_state == ROSTER_WHOLE) }),
                err) != 0)
        return -1;
    for (; marks[step] && step < ROSTER_MAX_STEPS; step++)
        if (add_step(store, job, (int64_t)step, marks[step], err) != 0)
            return -1;
    if (!facts->monitored_script)
        return 0;
    return add_step(store, job, (int32_t)facts->monitored_script, ROSTER_MONITORED, err);
}

/* Which runs belong to a study. */
#include <string.h>

#include "report/scaling/study.h"
#include "report/selection/jobs.h"

static const char *program_of(const struct row *row)
{
    const char *app = row_text(row, "App");

    return app ? app : "";
}

static const char *costliest_program(const struct row *rows, size_t count)
{
    json_t *times = json_object();
    const char *costliest = program_of(rows);
    double most = 0;

    for (const struct row *row = rows; row < rows + count; row++) {
        const char *program = program_of(row);
        const double time = json_number_value(json_object_get(times, program)) +
                            fmax(row_number(row, "rank_time"), 0);
        json_object_set_new_nocheck(times, program, json_real(time));
        if (time > most) {
            most = time;
            costliest = program;
        }
    }
    json_decref(times);
    return costliest;
}

/* A job often prepares or converts its data with another program, whose time says nothing here. */
static void add_job(struct call *call, struct study *study, const struct row *rows, size_t count)
{
    const char *program = costliest_program(rows, count);

    for (const struct row *row = rows; row < rows + count; row++) {
        if (strcmp(program_of(row), program) != 0) {
            notice("%s is left out: it ran %s, not %s; name the steps to choose others",
                   row_text(row, "JobID"), program_of(row), program);
            continue;
        }
        const struct scaled_run run = {
            .row = row,
            .given = study->runs.count,
            .ranks = row_number(row, "Ranks"),
            .nodes = row_number(row, "NNodes"),
        };
        *LIST_ADD(&call->arena, &study->runs) = run;
    }
}

int study_load(struct call *call, struct study *study)
{
    struct rows rows = { 0 };
    int status = call_need_mpi(call);

    if (!status && study->runs.count + call->overview.worlds > STUDY_MOST_RUNS)
        return call_fail(call, STATUS_USAGE, "a study has at most %d runs; choose fewer",
                         STUDY_MOST_RUNS);
    if (status || (status = call_fetch(call, "scaling", &rows)))
        return status;
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        const double job = row_number(&rows.items[first], "job");
        while (end < rows.count && row_number(&rows.items[end], "job") == job)
            end++;
        add_job(call, study, &rows.items[first], end - first);
    }
    return 0;
}

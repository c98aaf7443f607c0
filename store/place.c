/*
 * Joins bundles to jobs and steps. Ids wrap and jobs requeue, a node knows only the id and its own
 * clock for sure, and Slurm's facts can come before or after the steps. So a step goes to the best
 * run known so far, or makes one without facts, and is placed again whenever facts arrive.
 */
#include "common/clock.h"
#include "store/connection.h"
#include "store/load.h"
#include "store/rollup.h"
#include "store/step_clock.h"

/* What each statement that looks for a job needs. */
#define JOB_KEY(bundle)                                                                            \
    { ":cluster", sql_text((bundle)->cluster ? (bundle)->cluster : "") },                          \
        { ":job_id", sql_integer((bundle)->job_id) },                                              \
    {                                                                                              \
        ":uid", sql_integer((bundle)->uid)                                                         \
    }

struct step_place {
    int64_t id, job, number, restart_hint;
    double start;
};

struct step_places {
    struct arena arena;
    LIST(struct step_place) steps;
};

static int add_job(struct store *store, const struct bundle *bundle, uint64_t start, int64_t *job,
                   struct error *err)
{
    static const char *const origins[ORIGINS] = { "slurm", "run", "import" };

    return sql_insert(store, "load/add_job.sql",
                      SQL_BIND(JOB_KEY(bundle), { ":user", sql_text(bundle->user) },
                               { ":origin", sql_text(origins[bundle->origin]) },
                               { ":restart", sql_integer(bundle->restart) },
                               { ":start_time", sql_count(start) },
                               { ":recorded", sql_seconds(clock_wall_ns()) }),
                      job, err);
}

static int find_run(struct store *store, const struct bundle *bundle, const struct step_place *step,
                    int64_t *job, struct error *err)
{
    return sql_find(store, "load/find_run.sql",
                    SQL_BIND(JOB_KEY(bundle), { ":step_id", sql_integer(step->number) },
                             { ":restart_hint", sql_integer(step->restart_hint) },
                             { ":start_time", sql_real(step->start) },
                             { ":skew", sql_integer(CLOCK_SKEW_SECONDS) },
                             { ":step", sql_integer(step->id) }),
                    job, err);
}

static int find_or_add_step(struct store *store, const struct bundle *bundle, struct value node,
                            struct step_place *step, struct error *err)
{
    if (sql_find(store, "load/find_step.sql",
                 SQL_BIND(JOB_KEY(bundle), { ":step_id", sql_integer(step->number) },
                          { ":node", node }, { ":restart_hint", sql_integer(step->restart_hint) },
                          { ":start_time", sql_real(step->start) },
                          { ":skew", sql_integer(CLOCK_SKEW_SECONDS) }),
                 &step->id, err) != 0)
        return -1;
    if (step->id)
        return sql_find(store, "load/job_of_step.sql", SQL_BIND({ ":step", sql_integer(step->id) }),
                        &step->job, err);
    if (find_run(store, bundle, step, &step->job, err) != 0 ||
        (!step->job && add_job(store, bundle, (uint64_t)step->start, &step->job, err) != 0))
        return -1;
    return sql_insert(store, "load/add_step.sql",
                      SQL_BIND({ ":job", sql_integer(step->job) },
                               { ":step_id", sql_integer(step->number) },
                               { ":restart_hint", sql_integer(step->restart_hint) },
                               { ":parts", sql_integer(bundle->step.parts) },
                               { ":start_time", sql_real(step->start) }),
                      &step->id, err);
}

int place_step(struct load *load, struct error *err)
{
    struct store *store = load->store;
    const struct bundle *bundle = load->bundle;
    const struct step_facts *facts = &bundle->step;
    struct value node = sql_text(facts->node ? facts->node : ""),
                 start = sql_count(facts->start_ns);
    struct step_place step = { .number = (int32_t)facts->id, .restart_hint = bundle->restart };

    if (sql_find(store, "load/find_bundle.sql",
                 SQL_BIND(JOB_KEY(bundle), { ":step_id", sql_integer(step.number) },
                          { ":node", node }, { ":start_ns", start }),
                 &load->bundle_id, err) != 0)
        return -1;
    if (load->bundle_id)
        return 1;
    /* Only now: a repeat of the bundle is known by the start that its node gave. */
    if (step_clock_correct(load, err) != 0)
        return -1;
    const uint64_t end_ns = facts->end_ns == UNKNOWN ? facts->start_ns : facts->end_ns;
    step.start = sql_seconds(facts->start_ns).real;
    if (find_or_add_step(store, bundle, node, &step, err) != 0 ||
        sql_run(store, "load/add_node_to_step.sql",
                SQL_BIND({ ":step", sql_integer(step.id) }, { ":name", sql_text(facts->name) },
                         { ":app", sql_text(facts->app) }, { ":start_time", sql_real(step.start) },
                         { ":end_time", sql_seconds(facts->end_ns) },
                         { ":exit_code", sql_count(facts->exit_code) },
                         { ":exit_signal", sql_count(facts->exit_signal) },
                         { ":nodes", sql_count(facts->nodes) },
                         { ":tasks", sql_count(facts->tasks) },
                         { ":reason", sql_text(facts->reason) },
                         { ":incomplete", sql_integer(facts->incomplete) },
                         { ":detail_dropped", sql_integer(facts->detail_dropped) }),
                err) != 0 ||
        touch_job(store, step.job, (uint64_t)step.start, end_ns / NS_PER_SECOND, err) != 0)
        return -1;
    if (facts->is_only_step && sql_run(store, "load/add_only_step.sql",
                                       SQL_BIND({ ":step", sql_integer(step.id) }), err) != 0)
        return -1;
    load->step = step.id;
    return sql_insert(
        store, "load/add_bundle.sql",
        SQL_BIND({ ":step", sql_integer(step.id) }, { ":node", node }, { ":start_ns", start }),
        &load->bundle_id, err);
}

static int take_step(void *context, const struct row *row)
{
    struct step_places *places = context;
    const struct value *column = row->values;

    *LIST_ADD(&places->arena, &places->steps) = (struct step_place){
        column[0].integer, column[1].integer, column[2].integer, column[3].integer, column[4].real,
    };
    return 0;
}

static int place_again(struct store *store, const struct bundle *bundle,
                       const struct step_place *step, struct error *err)
{
    int64_t job;

    if (find_run(store, bundle, step, &job, err) != 0)
        return -1;
    if (!job || job == step->job)
        return 0;
    if (sql_run(store, "load/move_step.sql",
                SQL_BIND({ ":step", sql_integer(step->id) }, { ":job", sql_integer(job) }),
                err) != 0 ||
        touch_job(store, job, (uint64_t)step->start, (uint64_t)step->start, err) != 0 ||
        touch_job(store, step->job, UNKNOWN, UNKNOWN, err) != 0)
        return -1;
    return sql_run(store, "load/drop_empty_run.sql", SQL_BIND({ ":job", sql_integer(step->job) }),
                   err);
}

static int place_steps_again(struct store *store, const struct bundle *bundle, struct error *err)
{
    struct step_places places = { 0 };
    int status = sql_each(store, "load/steps_to_place.sql", SQL_BIND(JOB_KEY(bundle)), take_step,
                          &places, err);

    for (size_t i = 0; i < places.steps.count && status == 0; i++)
        status = place_again(store, bundle, &places.steps.items[i], err);
    arena_free(&places.arena);
    return status;
}

/* Where slurmctld had forgotten a job, format 1's nodes gave the time at which they found that out.
 */
static uint64_t end_of(const struct bundle *bundle)
{
    const struct job_facts *facts = &bundle->job;

    return facts->final && (facts->state || bundle->origin != ORIGIN_SLURM) ? facts->end : UNKNOWN;
}

static int set_facts(struct store *store, const struct bundle *bundle, int64_t job,
                     struct error *err)
{
    const struct job_facts *facts = &bundle->job;

    return sql_run(
        store, "load/set_facts.sql",
        SQL_BIND(
            { ":job", sql_integer(job) }, { ":facts", sql_integer(facts->final ? 2 : 1) },
            { ":restart", sql_integer(bundle->restart) }, { ":user", sql_text(bundle->user) },
            { ":submit_time", sql_count(facts->submit) },
            { ":start_time", sql_count(facts->start) }, { ":end_time", sql_count(end_of(bundle)) },
            { ":name", sql_text(facts->name) }, { ":account", sql_text(facts->account) },
            { ":partition", sql_text(facts->partition) }, { ":qos", sql_text(facts->qos) },
            { ":state", sql_text(facts->state) }, { ":exit_code", sql_count(facts->exit_code) },
            { ":exit_signal", sql_count(facts->exit_signal) },
            { ":nodes", sql_count(facts->nodes) }, { ":node_list", sql_text(facts->node_list) },
            { ":array_job_id", sql_count(facts->array_job_id) },
            { ":array_task_id", sql_count(facts->array_task_id) },
            { ":het_job_id", sql_count(facts->het_job_id) },
            { ":het_offset", sql_count(facts->het_offset) }),
        err);
}

/* Facts come one run at a time, so at most one run is newly overtaken. */
static int end_overtaken_run(struct store *store, const struct bundle *bundle, struct error *err)
{
    int64_t job;

    if (sql_find(store, "load/overtaken_run.sql",
                 SQL_BIND({ ":cluster", sql_text(bundle->cluster ? bundle->cluster : "") },
                          { ":job_id", sql_integer(bundle->job_id) }),
                 &job, err) != 0)
        return -1;
    if (!job)
        return 0;
    if (sql_run(store, "load/end_run.sql", SQL_BIND({ ":job", sql_integer(job) }), err) != 0)
        return -1;
    return touch_job(store, job, UNKNOWN, UNKNOWN, err);
}

int place_job(struct store *store, const struct bundle *bundle, struct error *err)
{
    const struct job_facts *facts = &bundle->job;
    const int changes_before = sqlite3_total_changes(store->db);
    int64_t job;

    if (sql_find(store, "load/find_job.sql",
                 SQL_BIND(JOB_KEY(bundle), { ":restart", sql_integer(bundle->restart) },
                          { ":submit_time", sql_count(facts->submit) },
                          { ":start_time", sql_count(facts->start) },
                          { ":end_time", sql_count(facts->final ? facts->end : UNKNOWN) },
                          { ":skew", sql_integer(CLOCK_SKEW_SECONDS) }),
                 &job, err) != 0 ||
        (!job && add_job(store, bundle, facts->start, &job, err) != 0) ||
        set_facts(store, bundle, job, err) != 0 || load_roster(store, bundle, job, err) != 0 ||
        load_job_details(store, bundle, job, err) != 0)
        return -1;
    if (sqlite3_total_changes(store->db) == changes_before)
        return 0;
    if (touch_job(store, job, UNKNOWN, UNKNOWN, err) != 0 ||
        end_overtaken_run(store, bundle, err) != 0)
        return -1;
    return place_steps_again(store, bundle, err);
}

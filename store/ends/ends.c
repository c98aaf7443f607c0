#include "store/ends/ends.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "store/ends/slurm.h"
#include "store/rollup.h"
#include "store/statement.h"

/* Of one request to slurmdbd. The others wait for the next round. */
enum { MAX_ACCOUNTED_JOBS = 1000 };

/* A row of table "job" that lacks its end or its state. */
struct open_job {
    int64_t id;
    uint64_t job_id, uid, restart, start;
    uint64_t submit; /* UNKNOWN if only its steps have come */
    bool is_running;

    bool needs_accounting;
    const struct job_facts *end; /* what was learnt, or NULL */
};

struct round {
    struct arena arena;
    LIST(const char *) clusters;
    LIST(struct open_job) jobs;
    struct runs queue, accounted;
};

static const struct job_facts UNKNOWN_END = {
    .submit = UNKNOWN,
    .start = UNKNOWN,
    .end = UNKNOWN,
    .exit_code = UNKNOWN,
    .exit_signal = UNKNOWN,
    .nodes = UNKNOWN,
    .array_job_id = UNKNOWN,
    .array_task_id = UNKNOWN,
    .het_job_id = UNKNOWN,
    .het_offset = UNKNOWN,
};

static int take_cluster(void *context, const struct row *row)
{
    struct round *round = context;

    *LIST_ADD(&round->arena, &round->clusters) =
        arena_printf(&round->arena, "%s", row_text(row, "cluster"));
    return 0;
}

static uint64_t count_of(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_INTEGER ? (uint64_t)value->integer : UNKNOWN;
}

static int take_job(void *context, const struct row *row)
{
    struct round *round = context;

    *LIST_ADD(&round->arena, &round->jobs) = (struct open_job){
        .id = row_value(row, "id")->integer,
        .job_id = count_of(row, "job_id"),
        .uid = count_of(row, "uid"),
        .restart = count_of(row, "restart"),
        .start = count_of(row, "start_time"),
        .submit = count_of(row, "submit_time"),
        .is_running = count_of(row, "facts") == 1,
    };
    return 0;
}

/* How many seconds lie between a moment and a run. */
static uint64_t distance(uint64_t moment, const struct job_facts *run)
{
    if (moment < run->start)
        return run->start - moment;
    return run->final && moment > run->end ? moment - run->end : 0;
}

/*
 * Slurm's record of this very run. A job without facts has only the time of its first step, by a
 * node's clock.
 */
static const struct run *find_run(const struct open_job *job, struct runs runs)
{
    const struct run *best = NULL;
    uint64_t least = CLOCK_SKEW_SECONDS + 1;

    EACH (run, runs.list) {
        if (run->uid != job->uid)
            continue;
        if (run->facts.submit == job->submit)
            return run;
        if (job->submit == UNKNOWN && (run->restart == UNKNOWN || run->restart == job->restart) &&
            distance(job->start, &run->facts) < least) {
            best = run;
            least = distance(job->start, &run->facts);
        }
    }
    return best;
}

/* Slurm's accounting starts a new record whenever a job gives up nodes. The last has its end. */
static const struct job_facts *accounted_end(struct round *round, const struct open_job *job)
{
    const struct runs runs = runs_of_job(&round->accounted, job->job_id);
    const struct run *first = find_run(job, runs), *last = first;

    if (!first)
        return NULL;
    while (strcmp(last->facts.state, "RESIZING") == 0 &&
           last + 1 < runs.list.items + runs.list.count)
        last++;
    struct job_facts *facts = arena_alloc(&round->arena, 1, sizeof *facts);
    *facts = last->facts;
    facts->submit = first->facts.submit;
    facts->start = first->facts.start;
    return facts;
}

/* slurmctld forgets a requeued run, but gives the next the time of the requeue as its submit time.
 */
static const struct job_facts *requeued_end(struct round *round, const struct open_job *job)
{
    const struct run *later = runs_of_job(&round->queue, job->job_id).list.items;

    if (!later || later->uid != job->uid || later->restart == UNKNOWN ||
        later->restart <= job->restart || later->facts.submit <= job->submit)
        return NULL;
    struct job_facts *facts = arena_alloc(&round->arena, 1, sizeof *facts);
    *facts = UNKNOWN_END;
    facts->state = "REQUEUED";
    if (later->restart == job->restart + 1)
        facts->end = later->facts.submit;
    return facts;
}

/* Takes the ends that slurmctld still knows. Returns the ids of the runs that it does not hold. */
static const char *consult_queue(struct round *round)
{
    const size_t size = MAX_ACCOUNTED_JOBS * sizeof ",4294967295";
    char *ids = arena_alloc(&round->arena, size, 1);
    size_t count = 0, length = 0;

    EACH (job, round->jobs) {
        const struct run *run = find_run(job, runs_of_job(&round->queue, job->job_id));
        if (run && run->facts.final)
            job->end = &run->facts;
        job->needs_accounting = !run && count < MAX_ACCOUNTED_JOBS;
        if (job->needs_accounting)
            length += (size_t)snprintf(ids + length, size - length, "%s%" PRIu32,
                                       count++ ? "," : "", (uint32_t)job->job_id);
    }
    return ids;
}

static bool sees_every_job(const struct slurm *slurm, const struct runs *queue)
{
    EACH (run, queue->list)
        if (run->uid != geteuid())
            return true;
    return !slurm->hides_jobs || geteuid() == 0;
}

/*
 * A run that has left slurmctld is over, even if nobody can say when or how. It is then stored
 * without a state, so that later rounds go on asking.
 */
static int consult_accounting(struct round *round, const struct slurm *slurm, const char *ids,
                              struct error *err)
{
    const bool has_failed =
        slurm->has_accounting && slurm_list_accounted(slurm, ids, &round->accounted, err) != 0;
    const bool sees_all = sees_every_job(slurm, &round->queue);
    int status = has_failed ? -1 : 0;

    if (has_failed)
        round->accounted = (struct runs){ 0 };
    EACH (job, round->jobs) {
        if (!job->needs_accounting)
            continue;
        const struct job_facts *accounted = accounted_end(round, job);
        if (accounted && accounted->final)
            job->end = accounted;
        else if (!accounted && !has_failed)
            job->end = requeued_end(round, job);
        if (job->end || !job->is_running)
            continue;
        if (sees_all)
            job->end = &UNKNOWN_END;
        else if (!accounted && !has_failed)
            status = fail(err,
                          "Slurm's PrivateData may hide job %" PRIu64
                          " from uid %u; give that user AdminLevel=Operator",
                          job->job_id, geteuid());
    }
    return status;
}

static int store_end(struct store *store, const struct open_job *job, uint64_t *ended,
                     struct error *err)
{
    const struct job_facts *facts = job->end;
    const struct binding id = { ":job", sql_integer(job->id) };

    if (sql_run(store, "ends/await_roster.sql", SQL_BIND(id), err) != 0 ||
        sql_run(
            store, "ends/set_end.sql",
            SQL_BIND(
                id, { ":submit_time", sql_count(facts->submit) },
                { ":start_time", sql_count(facts->start) }, { ":end_time", sql_count(facts->end) },
                { ":state", sql_text(facts->state) }, { ":exit_code", sql_count(facts->exit_code) },
                { ":exit_signal", sql_count(facts->exit_signal) },
                { ":name", sql_text(facts->name) }, { ":account", sql_text(facts->account) },
                { ":partition", sql_text(facts->partition) }, { ":qos", sql_text(facts->qos) },
                { ":nodes", sql_count(facts->nodes) }, { ":node_list", sql_text(facts->node_list) },
                { ":array_job_id", sql_count(facts->array_job_id) },
                { ":array_task_id", sql_count(facts->array_task_id) },
                { ":het_job_id", sql_count(facts->het_job_id) },
                { ":het_offset", sql_count(facts->het_offset) }),
            err) != 0)
        return -1;
    if (sqlite3_changes(store_handle(store)) == 0)
        return 0;
    ++*ended;
    return touch_job(store, job->id, UNKNOWN, UNKNOWN, err);
}

static int store_ends(struct store *store, const struct round *round, uint64_t *ended,
                      struct error *err)
{
    uint64_t count = 0;
    bool has_begun = false;

    EACH (job, round->jobs) {
        if (!job->end)
            continue;
        if ((!has_begun && store_begin(store, err) != 0) ||
            store_end(store, job, &count, err) != 0) {
            store_rollback(store);
            return -1;
        }
        has_begun = true;
    }
    if (has_begun && store_commit(store, err) != 0)
        return -1;
    *ended += count;
    return 0;
}

/* Reads the database first, so that slurmctld has known each of these jobs before it is asked. */
static int settle_cluster(struct store *store, struct round *round, const char *cluster,
                          uint64_t *ended, struct error *err)
{
    struct slurm slurm;

    if (sql_each(store, "ends/open_jobs.sql", SQL_BIND({ ":cluster", sql_text(cluster) }), take_job,
                 round, err) != 0 ||
        slurm_find(&slurm, &round->arena, cluster, err) != 0 ||
        slurm_list_queue(&slurm, &round->queue, err) != 0)
        return -1;
    const char *ids = consult_queue(round);
    const int status = *ids ? consult_accounting(round, &slurm, ids, err) : 0;
    return store_ends(store, round, ended, err) != 0 ? -1 : status;
}

int ends_settle(struct store *store, uint64_t *ended, struct error *err)
{
    struct round all = { 0 };
    int status = sql_each(store, "ends/clusters.sql", NULL, 0, take_cluster, &all, err);

    EACH (cluster, all.clusters) {
        struct round round = { 0 };
        if (settle_cluster(store, &round, *cluster, ended, err) != 0)
            status = fail_within(err, "cannot look for ended jobs of the cluster %s", *cluster);
        arena_free(&round.arena);
    }
    arena_free(&all.arena);
    return status;
}

bool ends_take_turn(struct store *store, uint64_t interval_ms)
{
    struct error ignored;

    return sql_run(store, "ends/take_turn.sql",
                   SQL_BIND({ ":now", sql_seconds(clock_wall_ns()) },
                            { ":interval", sql_seconds(interval_ms * NS_PER_MS) }),
                   &ignored) == 0 &&
           sqlite3_changes(store_handle(store)) > 0;
}

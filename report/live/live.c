#include "report/live/live.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "collector/node/facts.h"
#include "collector/node/snapshot.h"
#include "common/user.h"
#include "report/call/call.h"
#include "report/live/overlap.h"

struct wanted {
    const char *text;
    uint32_t job_id;
    uint64_t array_task_id; /* or UNKNOWN for all */
};

struct snapshot {
    struct store *store;
    size_t steps;
};

static bool read_number(const char **text, uint64_t *number)
{
    char *end;

    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return *number < UINT32_MAX;
}

/* Parses the job and array task. A step or component after them is left to the selection. */
static int parse_id(struct wanted *wanted, const char *text, struct error *err)
{
    uint64_t job_id;

    *wanted = (struct wanted){ .text = text, .array_task_id = UNKNOWN };
    bool valid = read_number(&text, &job_id) && job_id > 0;
    if (valid && *text == '_') {
        text++;
        valid = read_number(&text, &wanted->array_task_id);
    }
    if (!valid || strchr(text, ',') || !strchr(".+", *text))
        return fail(err, "--live needs the id of one running Slurm job, as in -j 100 or -j 100_3");
    wanted->job_id = (uint32_t)job_id;
    return 0;
}

static int load(void *context, struct bytes bundle, struct error *err)
{
    struct snapshot *snapshot = context;

    snapshot->steps++;
    return store_load(snapshot->store, bundle, err) == LOAD_STORED ? 0 : -1;
}

static int load_steps(struct snapshot *snapshot, const struct bundle *job, struct error *err)
{
    struct error cause;
    FILE *output = overlap_run(job, &cause);
    int64_t answered = 0;

    if (output) {
        answered = snapshot_read(output, (uint32_t)job->job.nodes, load, snapshot, err);
        fclose(output);
    }
    if (answered == 0)
        return fail(err, "cannot look into job %u: %s", job->job_id, cause.text);
    if (answered > 0 && (uint64_t)answered < job->job.nodes)
        notice("only %" PRId64 " of job %u's %" PRIu64 " nodes answered: %s", answered, job->job_id,
               job->job.nodes, cause.text);
    return answered < 0 ? -1 : 0;
}

static int load_job(struct snapshot *snapshot, struct bundle *job, struct error *err)
{
    struct bytes encoded;

    if (job->uid != getuid())
        return fail(err, "job %u is another user's; only its owner can look into it", job->job_id);
    job->user = user_name(&job->arena, job->uid);
    if (bundle_encode(job, &encoded, err) < 0 ||
        store_load(snapshot->store, encoded, err) != LOAD_STORED)
        return -1;
    return load_steps(snapshot, job, err);
}

static int load_jobs(struct snapshot *snapshot, const struct wanted *wanted,
                     const struct slurm_jobs *answer, struct error *err)
{
    size_t running = 0;

    EACH (job, answer->jobs) {
        if (!job->is_running || (wanted->array_task_id != UNKNOWN &&
                                 wanted->array_task_id != job->bundle.job.array_task_id))
            continue;
        running++;
        if (load_job(snapshot, &job->bundle, err) < 0)
            return -1;
    }
    if (!running)
        return fail(err, "job %s is not running; without --live you get what was recorded",
                    wanted->text);
    if (!snapshot->steps)
        return fail(err, "job %s is running no monitored step; start one with --monitor",
                    wanted->text);
    return 0;
}

struct store *live_snapshot(const char *job, struct error *err)
{
    struct snapshot snapshot = { 0 };
    struct slurm_jobs answer = { 0 };
    struct wanted wanted;

    if (parse_id(&wanted, job, err) == 0 && facts_ask(&answer, wanted.job_id, err) == 0)
        snapshot.store = store_open(":memory:", STORE_WRITE, 0, err);
    if (snapshot.store && load_jobs(&snapshot, &wanted, &answer, err) < 0) {
        store_close(snapshot.store);
        snapshot.store = NULL;
    }
    facts_free(&answer);
    return snapshot.store;
}

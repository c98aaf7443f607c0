#include "collector/node/reporter.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "collector/dumps/isolated.h"
#include "collector/node/facts.h"
#include "collector/node/roster.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/hostlist.h"
#include "common/roster.h"
#include "common/user.h"
#include "store/load.h"

/*
 * Whether the step belongs to this run of the job. A requeued run, or a new job with the same id,
 * has a submit time after the step's start.
 */
static bool is_run_of(const struct slurm_job *job, const struct step_note *note)
{
    const struct bundle *bundle = &job->bundle;

    if (bundle->uid != note->uid || !(job->is_running || bundle->job.final))
        return false;
    return bundle->job.submit <= note->start_ns / NS_PER_SECOND + CLOCK_SKEW_SECONDS;
}

/* Leaves the bundle as it is, without a submit time, if slurmctld no longer knows that run. */
static int ask_for_run(struct bundle *bundle, const void *context, struct error *err)
{
    const struct step_note *note = context;
    struct slurm_jobs answer;

    if (facts_ask(&answer, note->job_id, err) < 0)
        return -1;
    struct slurm_job *job = facts_find(&answer, note->job_id);
    if (!job || !is_run_of(job, note))
        return 0;
    *bundle = job->bundle;
    if (job->is_requeued) {
        bundle->restart -= bundle->restart > 0;
        bundle->job.start = note->start_ns / NS_PER_SECOND;
    }
    bundle->user = user_name(&bundle->arena, bundle->uid);
    return 0;
}

/* The bundle needs bundle_free afterwards, even on failure. */
static int ask(struct bundle *bundle, const struct courier *courier, isolated_filler *question,
               const void *context, struct error *err)
{
    struct isolated_work work = { question, context, -1, courier_patience_ms(courier) };

    bundle_init(bundle, BUNDLE_JOB, ORIGIN_SLURM);
    /* The child must return a valid bundle even if it finds no facts, and that needs a start. */
    bundle->job.start = 0;
    if (isolated_fill(bundle, &work, err) != ISOLATED_DONE)
        return fail_within(err, "no facts from slurmctld");
    return 0;
}

static bool is_known(const struct bundle *bundle)
{
    return bundle->job.submit != UNKNOWN;
}

static void read_earlier_facts(struct bundle *earlier, const struct job_dir *job)
{
    struct error ignored;
    size_t size;
    char *data = read_file_at(job->fd, FACTS_FILE, BUNDLE_MAX_BYTES, &size);

    bundle_init(earlier, BUNDLE_JOB, ORIGIN_SLURM);
    if (data && bundle_decode(earlier, (struct bytes){ data, size }, SECTION_ALL, &ignored) < 0)
        earlier->job.submit = UNKNOWN;
    free(data);
}

static int report_start(struct courier *courier, const struct job_dir *job,
                        const struct step_note *note, struct error *err)
{
    struct bundle facts;
    struct bytes encoded;
    int status = ask(&facts, courier, ask_for_run, note, err);

    /* Only the epilog knows the job's full node list, so leave the final facts to it. */
    if (facts.job.final) {
        facts.job.final = false;
        facts.job.state = "RUNNING";
        facts.job.end = facts.job.exit_code = facts.job.exit_signal = UNKNOWN;
        struct job_details *details = &facts.job.details;
        details->suspended = details->derived_code = details->derived_signal = UNKNOWN;
    }
    roster_describe(&facts, job);
    if (status == 0 && is_known(&facts) && (status = bundle_encode(&facts, &encoded, err)) == 0) {
        status = courier_send(courier, encoded, err);
        replace_file_at(job->fd, FACTS_FILE, encoded.data, encoded.size, (gid_t)-1);
    }
    bundle_free(&facts);
    return status;
}

static void fill_in_nodes(struct bundle *facts, const struct bundle *earlier,
                          const char *allocation)
{
    struct hosts hosts;
    struct error ignored;

    if (facts->job.node_list)
        return;
    if (is_known(earlier) && earlier->job.node_list) {
        facts->job.nodes = earlier->job.nodes;
        facts->job.node_list = earlier->job.node_list;
    } else if (allocation && hostlist_expand(&facts->arena, allocation, &hosts, &ignored) == 0) {
        facts->job.nodes = hosts.names.count;
        facts->job.node_list = allocation;
    }
}

/*
 * Chooses between slurmctld's answer now and the one saved while the job ran. slurmctld forgets a
 * run as soon as it is requeued, and a job soon after it ends.
 */
static struct bundle *conclude(struct bundle *now, struct bundle *earlier)
{
    if (!is_known(earlier))
        return is_known(now) ? now : NULL;
    if (is_known(now) && now->restart == earlier->restart &&
        now->job.submit == earlier->job.submit) {
        now->job.start = earlier->job.start;
        return now;
    }
    earlier->job.final = true;
    earlier->job.state = NULL;
    return earlier;
}

static int report_end(struct courier *courier, const struct job_dir *job,
                      const struct step_note *note, const char *allocation, struct error *err)
{
    struct bundle now, earlier;
    struct bytes encoded;

    read_earlier_facts(&earlier, job);
    int status = ask(&now, courier, ask_for_run, note, err);
    struct bundle *facts = status == 0 ? conclude(&now, &earlier) : NULL;
    if (facts && !facts->job.final) {
        status = fail(err, "it has given up this node, and runs on");
    } else if (facts) {
        fill_in_nodes(facts, &earlier, allocation);
        roster_describe(facts, job);
        status = bundle_encode(facts, &encoded, err) < 0 ? -1 : courier_send(courier, encoded, err);
    }
    if (status == 0) {
        unlinkat(job->fd, REPORTER_FILE, 0);
        unlinkat(job->fd, SCRIPT_FILE, 0);
    }
    bundle_free(&now);
    bundle_free(&earlier);
    return status;
}

static bool is_due(const struct job_dir *job)
{
    if (!is_own(job->fd, REPORTER_FILE))
        return roster_is_owed(job);
    return job->ended_ns || !is_own(job->fd, FACTS_FILE);
}

int reporter_run(struct courier *courier, const struct job_dir *job, const char *allocation,
                 struct error *err)
{
    struct step_note note;

    if (!is_due(job))
        return 0;
    int lock = job_dir_lock(job, REPORTER_FILE, courier_lock_wait_ms(courier), err);
    if (lock < 0)
        return -1;

    int status = 0;
    const char *note_name = is_own(job->fd, REPORTER_FILE) ? REPORTER_FILE : SCRIPT_FILE;
    if (is_due(job) && (status = job_dir_read_note(job, note_name, "", &note, err)) == 0)
        status = job->ended_ns ? report_end(courier, job, &note, allocation, err)
                               : report_start(courier, job, &note, err);
    close(lock);
    return status;
}

static int ask_if_running(struct bundle *bundle, const void *context, struct error *err)
{
    const uint32_t *job_id = context;
    struct slurm_jobs answer;

    if (facts_ask(&answer, *job_id, err) < 0)
        return -1;
    const struct slurm_job *job = facts_find(&answer, *job_id);
    bundle->job.final = !job || !job->is_running;
    return 0;
}

bool reporter_finds_ended(const struct courier *courier, uint32_t job_id)
{
    struct bundle answer;
    struct error ignored;
    bool has_ended =
        ask(&answer, courier, ask_if_running, &job_id, &ignored) == 0 && answer.job.final;

    bundle_free(&answer);
    return has_ended;
}

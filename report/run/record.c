#include "report/run/record.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/clock.h"
#include "common/executable.h"
#include "common/launch.h"
#include "common/summary.h"
#include "common/user.h"

static void describe_step(struct bundle *bundle, const struct local_run *run)
{
    struct step_facts *step = &bundle->step;
    char host[HOST_NAME_MAX + 1] = "";

    bundle_init(bundle, BUNDLE_STEP, ORIGIN_RUN);
    bundle->uid = getuid();
    bundle->user = user_name(&bundle->arena, bundle->uid);
    gethostname(host, sizeof host - 1);
    step->node = arena_text(&bundle->arena, host, strcspn(host, "."));
    step->name = arena_text(&bundle->arena, basename(run->call->operands[0]), NAME_MAX);
    step->app = step->name;
    step->nodes = 1;
    step->start_ns = run->start_ns;
    step->end_ns = run->end_ns;
    step->exit_code = WIFEXITED(run->wait_status) ? WEXITSTATUS(run->wait_status) : 0;
    step->exit_signal = WIFSIGNALED(run->wait_status) ? WTERMSIG(run->wait_status) : 0;
    step->parts = run->parts;
}

/* The job borrows the step's text. */
static void describe_job(struct bundle *bundle, const struct bundle *step_bundle, const char *name)
{
    const struct step_facts *step = &step_bundle->step;
    struct job_facts *job = &bundle->job;

    bundle_init(bundle, BUNDLE_JOB, ORIGIN_RUN);
    bundle->uid = step_bundle->uid;
    bundle->user = step_bundle->user;
    job->final = true;
    job->submit = job->start = step->start_ns / NS_PER_SECOND;
    job->end = step->end_ns / NS_PER_SECOND;
    job->name = name ? arena_text(&bundle->arena, name, NAME_MAX) : step->app;
    job->state = step->exit_signal ? "CANCELLED" : step->exit_code ? "FAILED" : "COMPLETED";
    job->exit_code = step->exit_code;
    job->exit_signal = step->exit_signal;
    job->nodes = 1;
    job->node_list = step->node;
}

static void read_dumps(struct bundle *step, const struct local_run *run)
{
    int directory = open(run->dump_dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    const char *shelf = arena_printf(&step->arena, "%s" DAMAGED_SUFFIX, run->dump_dir);
    char silence[EXPLANATION_SIZE];

    executable_explain_silence(run->call->operands, getenv("PATH"), silence);
    dumps_read(step, directory, DUMPS_FINAL, silence);
    if (step->step.incomplete && step->ranks.count > 0)
        notice("the data is partial: %s", step->step.reason);
    if (dumps_set_aside(directory, shelf, "run") > 0)
        notice("the damaged dumps are set aside in %s", shelf);
    if (directory >= 0)
        close(directory);
}

static int announce(const struct local_run *run, uint32_t job_id)
{
    struct call *call = run->call;
    const char *id = arena_printf(&call->arena, "L%u", job_id);

    if (run->parts & MONITOR_SUMMARY)
        return summary_print(id, "--db", call->source.path, &call->err);
    if (isatty(STDERR_FILENO))
        notice("recorded as job %s", id);
    return 0;
}

int run_record(const struct local_run *run)
{
    struct call *call = run->call;
    struct bundle job, step;
    struct bytes encoded;

    describe_step(&step, run);
    read_dumps(&step, run);
    describe_job(&job, &step, run->name);

    int status = dumps_encode(&step, &encoded, &call->err);
    if (status == 0)
        status = source_open_for_writing(call);
    if (status == 0)
        status = store_load_local(call->source.store, &job, &step, 1, &call->err);
    if (status != 0)
        fail_within(&call->err, "the run was not recorded");
    else
        status = announce(run, job.job_id);
    source_close(&call->source);
    bundle_free(&job);
    bundle_free(&step);
    return status;
}

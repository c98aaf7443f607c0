/* Once the command line is understood, nothing that fails here changes the command's outcome. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collector/dumps/pulse.h"
#include "common/child.h"
#include "common/clock.h"
#include "common/environment.h"
#include "common/executable.h"
#include "common/files.h"
#include "common/parts.h"
#include "common/paths.h"
#include "common/ports.h"
#include "report/cli/command.h"
#include "report/run/record.h"
#include "report/run/supervise.h"

enum { RECORD_SECONDS = 120 };

/* Memory comes first: on a disk, every counter that a rank touches would be written back. */
static int make_dump_dir(char path[PATH_MAX], struct error *err)
{
    const char *const parents[] = { "/dev/shm", getenv("TMPDIR"), "/tmp" };

    for (size_t i = 0; i < LENGTH(parents); i++)
        if (parents[i] && *parents[i] == '/' &&
            path_format(path, err, "%s/mpiacct-run.XXXXXX", parents[i]) == 0 && mkdtemp(path))
            return 0;
    return fail_errno(err, "cannot make a directory for dumps in /dev/shm, $TMPDIR or /tmp");
}

static void enter_monitoring(void *context)
{
    const struct local_run *run = context;
    struct call *call = run->call;

    if (executable_is_32_bit(call->operands[0], getenv("PATH")))
        return;
    environment_set(&own_environment, ENV_TERMINAL, isatty(STDERR_FILENO) ? "1" : NULL);
    if (environment_monitor(&own_environment, call->source.config, run->parts, run->dump_dir,
                            &call->err) < 0)
        notice("running unmonitored: %s", call->err.text);
}

static void stay_as_is(void *context)
{
    (void)context;
}

static void record_in_child(const struct local_run *run)
{
    pid_t pid = fork();

    if (pid < 0) {
        notice("the run was not recorded: cannot start a process: %s", strerror(errno));
        return;
    }
    if (pid == 0) {
        if (run_record(run) != 0)
            notice("%s", run->call->err.text);
        _exit(0);
    }
    int status = child_wait(pid, clock_ms() + RECORD_SECONDS * MS_PER_SECOND);
    if (status != 0)
        notice("the run was not recorded: storing it %s",
               status == CHILD_TIMED_OUT ? "took too long" : "crashed");
}

static int run_command(struct call *call)
{
    struct local_run run = { .call = call, .name = call_option(call, "job-name") };

    if (call->operand_count == 0)
        return call_fail(call, STATUS_USAGE,
                         "run needs a command, as in \"mpiacct run -- mpirun -n 4 ./app\"");
    if (parts_parse(call_option(call, "monitor"), &run.parts, &call->err) < 0)
        return STATUS_USAGE;
    if (run.parts == MONITOR_OFF)
        end_as(supervise(call->operands, stay_as_is, NULL));
    if (source_locate(call) != 0 || make_dump_dir(run.dump_dir, &call->err) < 0) {
        notice("running unmonitored: %s", call->err.text);
        end_as(supervise(call->operands, stay_as_is, NULL));
    }

    pulse_start(run.dump_dir);
    ports_note_start(run.dump_dir, false);
    run.start_ns = clock_wall_ns();
    run.wait_status = supervise(call->operands, enter_monitoring, &run);
    run.end_ns = clock_wall_ns();
    record_in_child(&run);
    remove_tree(AT_FDCWD, run.dump_dir);
    end_as(run.wait_status);
}

const struct command command_run = {
    .name = "run",
    .summary = "monitor a command on this machine, without Slurm",
    .question = ASKS_IN_AND_OUT,
    .operands = "-- COMMAND...",
    .description = "Runs the command with the probe, and stores its ranks on this machine as a job "
                   "with a local number such as L7. The command keeps its input, its output, the "
                   "signals that it is sent and its exit code, even if it cannot be recorded.",
    .takes = TAKES_SOURCE | TAKES_PROGRAM,
    .options =
        (const struct command_option[]){
            { "monitor", 0, "LIST",
              "record only p2p, coll, rma or rcache; add ompi, pcontrol, summary" },
            { "job-name", 'J', "NAME", "name the job, instead of after its program" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct run -- mpirun -n 4 ./app", "monitor four ranks" },
            { "mpiacct run --monitor=summary -- mpirun -n 4 ./app", "and print a summary" },
            { 0 },
        },
    .run = run_command,
};

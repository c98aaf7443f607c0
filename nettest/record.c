#include "nettest/record.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "common/bundle/nettest_file.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/launch.h"
#include "common/paths.h"
#include "nettest/progress.h"
#include "nettest/summary.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Encoded, so that another thread can use it while the run itself goes on changing. */
static struct bytes checkpoint;
static struct arena checkpoint_arena;
static bool verbose;

struct nettest_run *record_start(struct arena *arena, const struct options *options)
{
    struct nettest_section section = { 0 };
    struct nettest_run *run = nettest_add_run(arena, &section, "mpiacct-nettest", options->mode);
    const char *partition = getenv("SLURM_JOB_PARTITION");

    verbose = options->verbose;
    run->tool_version = MPIACCT_VERSION;
    run->start_ns = clock_wall_ns();
    if (partition)
        record_setting(arena, run, arena_printf(arena, "partition %.64s", partition));
    return run;
}

void record_setting(struct arena *arena, struct nettest_run *run, const char *setting)
{
    run->settings = run->settings ? arena_printf(arena, "%s, %s", run->settings, setting) : setting;
}

static int write_file(const char *directory, const struct nettest_run *run, struct error *err)
{
    char path[PATH_MAX], draft[PATH_MAX];

    /* The start time leads the name, so that files sort in the order of the runs. */
    if (path_format(path, err, "%s/%" PRIu64 ".%d" NETTEST_FILE_SUFFIX, directory, run->start_ns,
                    getpid()) ||
        path_format(draft, err, "%s.new", path))
        return -1;

    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(err, "%s", draft);
    bool written = write_all(fd, checkpoint.data, checkpoint.size) == 0;
    if (close(fd) == 0 && written && rename(draft, path) == 0)
        return 0;
    fail_errno(err, "%s", path);
    unlink(draft);
    return -1;
}

static int keep(struct nettest_run *run, struct error *err)
{
    const char *directory = launch_dump_dir();

    run->end_ns = clock_wall_ns();
    arena_free(&checkpoint_arena);
    if (nettest_file_encode(&checkpoint_arena, run, &checkpoint, err) != 0)
        return -1;
    return directory ? write_file(directory, run, err) : 0;
}

void record_checkpoint(struct nettest_run *run)
{
    struct nettest_run so_far = *run;
    struct error err;

    so_far.problem = "it was stopped before its end";
    pthread_mutex_lock(&lock);
    /* A failure is ignored here. If it persists, publish reports it. */
    keep(&so_far, &err);
    pthread_mutex_unlock(&lock);
}

static int publish(struct nettest_run *run)
{
    struct error err;
    int status = keep(run, &err);

    checkpoint.size = 0;
    progress_end();
    summary_print(stdout, run, verbose);
    fflush(stdout);
    if (status != 0)
        fprintf(stderr, "mpiacct-nettest: the results are not stored: %s\n", err.text);
    return status;
}

int record_finish(struct nettest_run *run)
{
    bool measured = false;

    EACH (result, run->results)
        measured |= !result->skipped;
    if (!measured)
        run->problem = "every test was skipped";
    pthread_mutex_lock(&lock);
    int status = publish(run);
    pthread_mutex_unlock(&lock);
    return status == 0 && measured ? EXIT_SUCCESS : EXIT_FAILURE;
}

void give_up(const char *format, ...)
{
    struct arena arena = { 0 };
    struct nettest_run run;
    struct error reason, err;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    progress_end();
    if (checkpoint.size > 0 && nettest_file_decode(&arena, checkpoint, &run, &err) == 0) {
        run.problem = reason.text;
        publish(&run);
    }
    fprintf(stderr, "mpiacct-nettest: %s\n", reason.text);
    /* Other threads are still inside MPI or UCX, whose exit handlers could hang. */
    _exit(EXIT_FAILURE);
}

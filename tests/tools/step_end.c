/*
 * usage: step_end DIRECTORY [DATABASE JOB]
 *
 * Notes the devices' counters in a dump directory, as a step's start does; or reads the directory
 * and stores the step, as its end does. Prints the milliseconds that this took, and its CPU time.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>

#include "collector/dumps/dumps.h"
#include "common/clock.h"
#include "common/executable.h"
#include "common/ports.h"
#include "tests/support/synthetic.h"

static double now_ms(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec * MS_PER_SECOND + (double)now.tv_nsec / NS_PER_MS;
}

static void end_step(const char *dump_dir, const char *database, uint32_t job_id)
{
    struct bundle bundle;
    struct error err;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle.cluster = "test";
    bundle.job_id = job_id;
    bundle.step.node = "n1";
    bundle.step.start_ns = bundle.step.end_ns = clock_wall_ns();
    dumps_read(&bundle, open(dump_dir, O_RDONLY | O_DIRECTORY), DUMPS_FINAL, NO_MPI_CALL);

    struct store *store = store_open(database, STORE_WRITE, 0, &err);
    if (!store || load_and_free(store, &bundle, &err) != 0)
        errx(1, "%s", err.text);
    store_close(store);
}

int main(int argc, char **argv)
{
    const double start = now_ms(CLOCK_MONOTONIC), cpu_start = now_ms(CLOCK_PROCESS_CPUTIME_ID);

    if (argc == 2)
        ports_note_start(argv[1], true);
    else if (argc == 4)
        end_step(argv[1], argv[2], (uint32_t)strtoul(argv[3], NULL, 10));
    else
        errx(2, "usage: step_end DIRECTORY [DATABASE JOB]");
    printf("%.3f %.3f\n", now_ms(CLOCK_MONOTONIC) - start,
           now_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start);
    return 0;
}

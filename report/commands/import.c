#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "collector/import/import.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/quantity.h"
#include "common/user.h"
#include "report/call/progress.h"
#include "report/cli/command.h"
#include "report/selection/moment.h"

static int read_number(struct call *call, const char *name, int64_t most, uint64_t *hint)
{
    int64_t number = 0;
    int status = call_option_number(call, name, 1, most, &number);

    if (number)
        *hint = (uint64_t)number;
    return status;
}

static int read_start(struct call *call, uint64_t *start_ns)
{
    const char *text = call_option(call, "start");
    time_t now = time(NULL), start;

    if (!text)
        return 0;
    if (moment_parse(text, now, &start, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--start: %s", call->err.text);
    if (start < 0 || start > now)
        return call_fail(call, STATUS_USAGE, "--start takes a time from 1970 to now, not \"%s\"",
                         text);
    *start_ns = (uint64_t)start * NS_PER_SECOND;
    return 0;
}

static int read_hints(struct call *call, struct import_hints *hints)
{
    const char *size = call_option(call, "size"), *test = call_option(call, "test");

    hints->partial = call_option(call, "partial") != NULL;
    hints->swap = call_option(call, "swap") != NULL;
    if (size && (!parse_bytes(size, &hints->size) || hints->size > COUNT_MAX))
        return call_fail(call, STATUS_USAGE, "--size takes bytes, as in 8 or 64K, not \"%s\"",
                         size);
    if (test && !(hints->test = perftest_test_named(&call->arena, test)))
        return call_fail(call, STATUS_USAGE,
                         "--test takes " TEST_TAG_LATENCY ", " TEST_TAG_BANDWIDTH
                         " or what ucx_perftest's -t does, not \"%s\"",
                         test);
    if (read_number(call, "level", 2, &hints->level) ||
        read_number(call, "ranks", MAX_WORLD_SIZE, &hints->ranks) ||
        read_number(call, "nodes", MAX_WORLD_SIZE, &hints->nodes) ||
        read_number(call, "threads", UINT16_MAX, &hints->threads))
        return STATUS_USAGE;
    return read_start(call, &hints->start_ns);
}

static int read_file(struct import *import, const char *path, struct error *err)
{
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    int fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    size_t size;
    int status;

    char *text = fd < 0 ? NULL : read_to_end(fd, IMPORT_MAX_FILE_BYTES, &size);
    if (text)
        status = import_file(import, name, (struct bytes){ text, size }, err);
    else if (errno == EFBIG)
        status = fail(err, "%s passes the limit of %d MiB for a file; split it", name,
                      IMPORT_MAX_FILE_BYTES >> 20);
    else if (errno == EISDIR)
        status = fail(err, "%s is a directory; name the files in it", name);
    else
        status = fail_errno(err, "cannot read %s", name);
    free(text);
    if (fd >= 0 && !piped)
        close(fd);
    return status;
}

static void announce(struct import *import)
{
    struct bundle *step = &import->step;
    size_t runs = bundle_nettest(step)->runs.count;

    printf("Imported job L%u:", import->job.job_id);
    if (step->ranks.count)
        printf(" %zu of %u ranks%s", step->ranks.count, step->ranks.items->world_size,
               runs ? " and" : "");
    if (runs)
        printf(" %zu network test %s", runs, runs == 1 ? "run" : "runs");
    putchar('\n');
    EACH (text, import->notices)
        notice("%s", *text);
    if (step->step.detail_dropped)
        notice("the peers would pass %d MiB, so only totals are kept", BUNDLE_MAX_BYTES >> 20);
}

static int store(struct call *call, struct import *import)
{
    const char *name = call_option(call, "job-name");
    struct bytes encoded;

    import->job.uid = import->step.uid = getuid();
    import->job.user = import->step.user = user_name(&call->arena, getuid());
    if (name)
        import->job.job.name = arena_text(&call->arena, name, NAME_MAX);
    if (dumps_encode(&import->step, &encoded, &call->err) != 0)
        return fail_within(&call->err, "nothing was imported; give fewer ranks at a time");
    int status = source_open_for_writing(call);
    if (status != 0)
        return status;
    if (store_load_local(call->source.store, &import->job, &import->step, 1, &call->err) != 0)
        return fail_within(&call->err, "nothing was imported");
    announce(import);
    return 0;
}

static int run_import(struct call *call)
{
    struct import_hints hints = IMPORT_NO_HINTS;
    struct import import;

    if (call->operand_count == 0)
        return call_fail(call, STATUS_USAGE,
                         "import needs files, as in \"mpiacct import run.*.prof\"; - is standard "
                         "input");
    int status = read_hints(call, &hints);
    if (status != 0)
        return status;
    import_init(&import, &hints, clock_wall_ns());
    for (char **path = call->operands; *path && status == 0; path++) {
        /* Standard input may be typed, or come from a test that prints beside us. */
        if (strcmp(*path, "-") != 0)
            progress_begin("reading the files");
        status = read_file(&import, *path, &call->err);
        progress_end();
    }
    if (status == 0)
        status = import_finish(&import, &call->err);
    if (status == 0)
        status = store(call, &import);
    import_free(&import);
    return status;
}

const struct command command_import = {
    .name = "import",
    .summary = "store other tools' output as a job",
    .question = ASKS_IN_AND_OUT,
    .operands = "FILE...",
    .description =
        "Reads the output of Open MPI's monitoring, GPCNeT, ucx_perftest, UCXX's perftest, the OSU "
        "micro-benchmarks, the Intel MPI Benchmarks and ib_write_bw and its kin, with "
        "any other text around it. One call makes one job, with a local number such as L7; if any "
        "file is cut off or foreign, nothing is stored. The file - is standard input.\n"
        "What a file does not say stays unknown, unless an option gives it.",
    .takes = TAKES_SOURCE,
    .options =
        (const struct command_option[]){
            { "job-name", 'J', "NAME", "name the job, instead of after the tool" },
            { "start", 0, "TIME", "when it ran; otherwise the job is dated now" },
            { "nodes", 0, "N", "on how many nodes it ran" },
            { "ranks", 0, "N", "how many ranks it had" },
            { "level", 0, "1|2", "Open MPI: the value of pml_monitoring_enable" },
            { "swap", 0, NULL, "Open MPI: I lines are the program's, E the library's" },
            { "test", 0, "NAME", "perftests: the test, such as tag_lat" },
            { "size", 0, "BYTES", "perftests: the size of a message" },
            { "threads", 0, "N", "perftests: the number of threads" },
            { "partial", 0, NULL, "keep the whole rows of a network test that is cut off" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct import run.*.prof", "Open MPI's files, one for each rank" },
            { "mpiacct import --start 2025-03-01 slurm-4711.out", "a GPCNeT run of that day" },
            { "mpiacct import server.txt client.txt", "both ends of a ucx_perftest" },
            { 0 },
        },
    .run = run_import,
};

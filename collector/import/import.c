#include "collector/import/formats.h"

#include <string.h>

#include "common/clock.h"
#include "common/hash.h"
#include "common/launch.h"

enum { MAX_NOTICES = 20 };

#define KNOWN_FORMATS                                                                              \
    "Open MPI's monitoring, GPCNeT, ucx_perftest, UCXX's perftest, the OSU micro-benchmarks, "     \
    "the Intel MPI Benchmarks or ib_write_bw and its kin"

static int read_prof(struct import *import, struct lines *lines, struct error *err)
{
    return prof_read(&import->prof, lines, err);
}

static const struct format {
    bool (*recognises)(const char *text);
    int (*read)(struct import *import, struct lines *lines, struct error *err);
} formats[] = {
    { prof_recognises, read_prof },         { gpcnet_recognises, gpcnet_read },
    { perftest_recognises, perftest_read }, { ucxx_recognises, ucxx_read },
    { osu_recognises, osu_read },           { imb_recognises, imb_read },
    { verbs_recognises, verbs_read },
};

void import_init(struct import *import, const struct import_hints *hints, uint64_t now_ns)
{
    *import = (struct import){ .hints = *hints, .prof.swap = hints->swap };
    bundle_init(&import->job, BUNDLE_JOB, ORIGIN_IMPORT);
    bundle_init(&import->step, BUNDLE_STEP, ORIGIN_IMPORT);
    import->step.step.start_ns = hints->start_ns == UNKNOWN ? now_ns : hints->start_ns;
}

void import_free(struct import *import)
{
    prof_free(&import->prof);
    bundle_free(&import->job);
    bundle_free(&import->step);
}

void import_notice(struct import *import, const char *text)
{
    EACH (notice, import->notices)
        if (strcmp(*notice, text) == 0)
            return;
    if (import->notices.count < MAX_NOTICES)
        *LIST_ADD(&import->step.arena, &import->notices) = text;
}

struct nettest_run *import_add_run(struct import *import, const char *tool, enum nettest_mode mode)
{
    struct nettest_run *run =
        nettest_add_run(&import->step.arena, bundle_nettest(&import->step), tool, mode);

    run->start_ns = import->hints.start_ns;
    run->node_count = import->hints.nodes;
    run->ranks = import->hints.ranks;
    return run;
}

int import_count_result(struct import *import, struct place place, struct error *err)
{
    if (++import->results <= IMPORT_MAX_RESULTS)
        return 0;
    return fail_at(err, place,
                   "the input passes the limit of %d tables and results; import less at a time",
                   IMPORT_MAX_RESULTS);
}

int import_cut_short(struct import *import, struct place place, const char *missing,
                     const char **problem, struct error *err)
{
    struct arena *arena = &import->step.arena;

    if (!import->hints.partial)
        return fail_at(err, place, "the output is cut off: %s; --partial keeps what is there",
                       missing);
    *problem = arena_printf(arena, "the output is cut off: %s", missing);
    import_notice(import, arena_printf(arena, "%s:%zu: %s", place.file, place.line, *problem));
    return 0;
}

/*
 * Refuses a test's file that is given twice, which would count as two runs. A repeated .prof file
 * is caught by its ranks.
 */
static int refuse_repeat(struct import *import, struct lines lines, struct error *err)
{
    struct import_source source = { lines.place.file, 0 };

    while (lines_next(&lines))
        source.hash = hash_add_text(source.hash, lines.text);
    EACH (earlier, import->test_files)
        if (earlier->hash == source.hash)
            return fail_at(err, (struct place){ source.name, 1 },
                           "this is the same as %s; name it only once", earlier->name);
    *LIST_ADD(&import->step.arena, &import->test_files) = source;
    return 0;
}

static int read_formats(struct import *import, const struct lines *start, struct error *err)
{
    bool found[LENGTH(formats)] = { false }, any = false;
    struct place first = { start->place.file, 0 };
    size_t results = import->results;

    for (struct lines lines = *start; lines_next(&lines);) {
        first = first.line ? first : lines.place;
        for (size_t index = 0; index < LENGTH(formats); index++)
            any |= found[index] = found[index] || formats[index].recognises(lines.text);
    }
    if (!first.line)
        return fail_at(err, (struct place){ first.file, 1 }, "the file is empty");
    if (!any)
        return fail_at(err, first, "this is not the output of " KNOWN_FORMATS);
    for (size_t index = 0; index < LENGTH(formats); index++) {
        struct lines lines = *start;
        if (found[index] && formats[index].read(import, &lines, err))
            return -1;
    }
    return import->results > results ? refuse_repeat(import, *start, err) : 0;
}

int import_file(struct import *import, const char *name, struct bytes file, struct error *err)
{
    struct lines lines;

    if (lines_open(&lines, arena_text(&import->step.arena, name, SIZE_MAX), file, err))
        return -1;
    int status = read_formats(import, &lines, err);
    lines_close(&lines);
    return status;
}

static uint32_t zero_if_unknown(uint64_t hint)
{
    return hint == UNKNOWN ? 0 : (uint32_t)hint;
}

static void describe_step(struct import *import)
{
    struct step_facts *step = &import->step.step;

    step->nodes = import->hints.nodes;
    step->name = "ompi-monitoring";
    if (import->step.ranks.count) {
        step->tasks = import->prof.world_size;
        step->parts = MONITOR_P2P | MONITOR_COLL | MONITOR_RMA;
        step->parts |= import->prof.mixed ? 0 : MONITOR_OMPI;
        if (import->step.ranks.count < step->tasks)
            import_notice(import, "the totals cover only the ranks whose lines were given");
        if (import->prof.coll_lines > PROF_MAX_COLL_LINES)
            import_notice(import,
                          "the C lines are too many to keep; only an export would show them");
        if (import->step.ranks.items[0].caveat)
            import_notice(import, import->step.ranks.items[0].caveat);
        return;
    }
    const struct nettest_run *run = bundle_nettest(&import->step)->runs.items;
    step->name = step->app = run->tool;
    step->nodes = run->node_count;
    step->tasks = run->ranks;
    step->reason = "an imported network test, which \"mpiacct nettest\" shows";
}

int import_finish(struct import *import, struct error *err)
{
    const struct import_hints *hints = &import->hints;

    if (perftest_finish(import, err) || prof_settle(&import->prof, zero_if_unknown(hints->level),
                                                    zero_if_unknown(hints->ranks), err))
        return -1;
    prof_to_ranks(&import->prof, &import->step);
    if (!import->step.ranks.count && !bundle_nettest(&import->step)->runs.count)
        return fail(err, "the input holds no figures");
    describe_step(import);
    bundle_finish(&import->step);

    struct job_facts *job = &import->job.job;
    job->final = true;
    job->start = import->step.step.start_ns / NS_PER_SECOND;
    job->name = import->step.step.name;
    job->nodes = import->step.step.nodes;
    return 0;
}

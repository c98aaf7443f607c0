/*
 * Random jobs whose dumps and bundles are dropped, delayed, doubled and damaged. After every
 * delivery, whatever is called complete must have the totals that the job was made with.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bundle/shed.h"
#include "common/files.h"
#include "common/roster.h"
#include "tests/support/database.h"
#include "tests/support/made_dump.h"
#include "tests/support/made_job.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

enum { JOBS = 400, MOST_STEPS = 4, MOST_NODES = 3, MOST_WORLDS = 2, TEXT_SIZE = 128 };
enum mishap { NONE, DROPPED, DELAYED, DOUBLED, DAMAGED, MISHAPS };

#define TOTALS "Data,Ranks,P2PMsgs,P2PBytes,CollBytes"

struct truth {
    uint64_t ranks, messages, reductions;
};

struct trial {
    uint64_t seed;
    uint32_t job_id, steps;
    uint64_t one_in; /* the odds of a mishap, or 0 for none */
    bool has_lost;   /* something that the totals may need */
    struct truth of_job, of_step[MOST_STEPS];
    struct arena arena;
    LIST(struct bytes) bundles;
};

static uint32_t below(struct trial *trial, uint64_t limit)
{
    return (uint32_t)random_below(&trial->seed, limit);
}

static enum mishap draw_mishap(struct trial *trial)
{
    return trial->one_in && below(trial, trial->one_in) == 0 ? 1 + below(trial, MISHAPS - 1) : NONE;
}

/* Favours the start, where the headers are, and bytes that hold something. */
static void damage(struct trial *trial, unsigned char *bytes, size_t *size)
{
    size_t place = below(trial, below(trial, 2) && *size > 64 ? 64 : *size);

    while (below(trial, 1000) && !bytes[place])
        place = below(trial, *size);
    switch (below(trial, 4)) {
    case 0:
        *size = place;
        break;
    case 1:
        memset(bytes + place, 0, 1 + below(trial, *size - place));
        break;
    default:
        bytes[place] ^= 1 << below(trial, 8);
    }
}

static void leave_dump(struct trial *trial, int directory, struct made_dump made)
{
    const enum mishap mishap = draw_mishap(trial);
    char name[NAME_MAX];
    size_t size;

    write_trace(directory, &made);
    /* It was read before the rank had made its last calls. */
    if (mishap == DELAYED) {
        made.state = DUMP_RUNNING;
        made.messages = below(trial, made.messages);
    }
    unsigned char *dump = make_dump(&made, &size);
    if (mishap == DAMAGED)
        damage(trial, dump, &size);
    for (int copy = mishap == DROPPED ? 0 : mishap == DOUBLED ? 2 : 1; copy > 0; copy--) {
        snprintf(name, sizeof name, "%" PRIu64 "-%u-%d.mpi", made.start_ns, made.rank, copy);
        assert_int_equal(replace_file_at(directory, name, dump, size, (gid_t)-1), 0);
    }
    trial->has_lost |= mishap != NONE && mishap != DOUBLED;
    free(dump);
}

/* It may have met a full outbox. Delays come with the order of delivery. */
static void post(struct trial *trial, struct bundle *bundle)
{
    const enum mishap mishap = draw_mishap(trial);
    struct bytes encoded;
    struct error err;

    if (bundle->kind == BUNDLE_STEP)
        bundle_shed(bundle, below(trial, SHEDDINGS));
    assert_int_equal(bundle_encode(bundle, &encoded, &err), 0);
    unsigned char *bytes =
        memcpy(arena_alloc(&trial->arena, encoded.size, 1), encoded.data, encoded.size);
    if (mishap == DAMAGED)
        damage(trial, bytes, &encoded.size);
    for (int copy = mishap == DROPPED ? 0 : mishap == DOUBLED ? 2 : 1; copy > 0; copy--)
        *LIST_ADD(&trial->arena, &trial->bundles) = (struct bytes){ bytes, encoded.size };
    trial->has_lost |= mishap == DROPPED || mishap == DAMAGED;
    bundle_free(bundle);
}

static void count(struct truth *truth, const struct made_dump *made)
{
    truth->ranks++;
    truth->messages += (uint64_t)made->comms * made->peers * made->messages;
    truth->reductions += made->comms;
}

/* Its programs, of which it may have none, run in turn with the same ranks on each node. */
static void run_step(struct trial *trial, const struct scratch *scratch, uint32_t step)
{
    const uint32_t nodes = 1 + below(trial, MOST_NODES), local = 1 + below(trial, 2);
    const uint32_t worlds = below(trial, MOST_WORLDS + 1);
    struct bundle bundle;

    for (uint32_t node = 0; node < nodes; node++) {
        assert_int_equal(mkdirat(scratch->fd, "dumps", 0700), 0);
        int directory = openat(scratch->fd, "dumps", O_RDONLY | O_CLOEXEC);
        for (uint32_t i = 0; i < worlds * local; i++) {
            struct made_dump made = { .world = trial->job_id * MOST_STEPS + step,
                                      .start_ns = MADE_START_NS + i / local,
                                      .world_size = nodes * local,
                                      .rank = node * local + i % local,
                                      .local_size = local,
                                      .comms = 1 + below(trial, 3),
                                      .peers = 1,
                                      .messages = 1 + below(trial, 1000),
                                      .state = DUMP_FINALIZED };
            count(&trial->of_job, &made);
            count(&trial->of_step[step], &made);
            leave_dump(trial, directory, made);
        }
        made_step(&bundle, trial->job_id, step, node, nodes, directory);
        post(trial, &bundle);
        close(directory);
        assert_int_equal(remove_tree(scratch->fd, "dumps"), 0);
    }
}

static void run_job(struct trial *trial, const struct scratch *scratch)
{
    char roster[MOST_STEPS + 1] = "";
    struct bundle bundle;

    for (uint32_t step = 0; step < trial->steps; step++) {
        roster[step] = below(trial, 5) ? ROSTER_MONITORED : ROSTER_UNMONITORED;
        if (roster[step] == ROSTER_MONITORED)
            run_step(trial, scratch, step);
    }
    made_job_end(&bundle, trial->job_id, roster);
    post(trial, &bundle);
    /* A step's first node reports the job's end too, but does not know all its steps. */
    if (below(trial, 2)) {
        made_job_end(&bundle, trial->job_id, NULL);
        post(trial, &bundle);
    }
}

static bool check_row(struct store *store, const char *label, const struct truth *truth)
{
    const char *row = listed(store, label, TOTALS);
    char expected[TEXT_SIZE];

    if (strncmp(row, "complete", strlen("complete")) != 0)
        return false;
    snprintf(expected, sizeof expected, "complete|%" PRIu64 "|%" PRIu64 "|%" PRIu64 "|%" PRIu64,
             truth->ranks, truth->messages, truth->messages * MADE_MESSAGE_BYTES,
             truth->reductions * MADE_REDUCED_BYTES);
    assert_string_equal(row, expected);
    return true;
}

/* Returns whether the job is complete. */
static bool check(struct store *store, const struct trial *trial)
{
    char label[TEXT_SIZE];

    for (uint32_t step = 0; step < trial->steps; step++) {
        snprintf(label, sizeof label, "%u.%u", trial->job_id, step);
        check_row(store, label, &trial->of_step[step]);
    }
    snprintf(label, sizeof label, "%u", trial->job_id);
    return check_row(store, label, &trial->of_job);
}

/* Any bundle may be overtaken by any other. */
static bool deliver(struct store *store, struct trial *trial)
{
    bool is_complete = false;
    struct error ignored;

    while (trial->bundles.count > 0) {
        struct bytes *next = &trial->bundles.items[below(trial, trial->bundles.count)];
        assert_int_not_equal(store_load(store, *next, &ignored), LOAD_TRY_LATER);
        *next = trial->bundles.items[--trial->bundles.count];
        is_complete = check(store, trial);
    }
    return is_complete;
}

static void complete_is_never_said_of_a_wrong_total(void **state)
{
    static const uint64_t odds[] = { 0, 30, 10, 3 };
    const char *more = getenv("CHAOS_JOBS");
    const uint32_t jobs = more ? (uint32_t)strtoul(more, NULL, 10) : JOBS;
    struct store *store = open_empty_store();
    uint32_t complete = 0;

    for (uint32_t job = 1; job <= jobs; job++) {
        struct trial trial = { (uint64_t)job << 32, job, .one_in = odds[job % LENGTH(odds)] };
        trial.steps = 1 + below(&trial, MOST_STEPS);
        run_job(&trial, *state);
        const bool is_complete = deliver(store, &trial);
        /* Nor may the promise be kept by never making it. */
        if (!trial.has_lost)
            assert_int_equal(is_complete, trial.of_job.ranks > 0);
        complete += is_complete;
        arena_free(&trial.arena);
    }
    assert_in_range(complete, jobs / 5, jobs * 4 / 5);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = { scratch_test(complete_is_never_said_of_a_wrong_total) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

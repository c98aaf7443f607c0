/* What the plugin noted of a step's tasks, and what it did not, as the collector reads it. */
#include "collector/node/step.h"
#include "common/files.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

/* Ten words, two times, two more words and three texts. */
enum { FIRST_RELEASE_BYTES = 10 * 4 + 2 * 8 + 2 * 4 + 3 * 256 };

static const struct step_note ended = {
    .version = NOTE_VERSION,
    .has_ended = true,
    .name = "melt",
    .local = { .cpus = 4, .ended = 2, .user_us = 900, .system_us = 100, .max_rss = 4096 },
};

/* Writes the note's first size bytes, and reads them as a step. */
static int read_back(void **state, const struct step_note *written, size_t size,
                     struct step_details *details)
{
    const struct scratch *scratch = *state;
    const struct job_dir job = { .fd = scratch->fd };
    struct step_note note;
    struct bundle bundle;
    struct error err;

    assert_int_equal(replace_file_at(job.fd, "0-1" NOTE_SUFFIX, written, size, (gid_t)-1), 0);
    memset(&note, 0xff, sizeof note);
    if (job_dir_read_note(&job, "0-1", NOTE_SUFFIX, &note, &err) < 0)
        return -1;
    step_read(&bundle, &job, "0-1", &note, DUMPS_LIVE);
    assert_string_equal(bundle.step.name, "melt");
    *details = bundle.step.details;
    bundle_free(&bundle);
    return 0;
}

static void a_whole_note_gives_its_figures(void **state)
{
    struct step_details details = { 0 };

    assert_int_equal(read_back(state, &ended, sizeof ended, &details), 0);
    assert_true(details.cpus == 4 && details.user_us == 900 && details.max_rss == 4096);
}

static void the_first_releases_note_leaves_them_unknown(void **state)
{
    struct step_details details = { 0 };

    assert_int_equal(read_back(state, &ended, FIRST_RELEASE_BYTES, &details), 0);
    assert_memory_equal(&details, &unknown_step_details, sizeof details);
    assert_int_equal(read_back(state, &ended, FIRST_RELEASE_BYTES - 1, &details), -1);
    assert_int_equal(read_back(state, &ended, FIRST_RELEASE_BYTES + 1, &details), -1);
}

static void tasks_that_the_hook_did_not_see_have_no_cpu_time(void **state)
{
    struct step_note note = ended;
    struct step_details details = { 0 };

    note.local = (struct task_note){ .cpus = 4, .ended = 2 };
    assert_int_equal(read_back(state, &note, sizeof note, &details), 0);
    assert_true(details.cpus == 4 && details.user_us == UNKNOWN && details.min_cpu_us == UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_whole_note_gives_its_figures),
        scratch_test(the_first_releases_note_leaves_them_unknown),
        scratch_test(tasks_that_the_hook_did_not_see_have_no_cpu_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

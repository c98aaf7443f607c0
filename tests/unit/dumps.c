/* A dump directory whose owner means harm. Each test runs under a cap on memory and time. */
#include "collector/dumps/dumps.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/isolated.h"
#include "common/dump/mpi.h"
#include "common/files.h"
#include "common/launch.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

enum { GOOD_RANKS = 3, MAX_CPU_SECONDS = 30, MAX_RESIDENT_KIB = 512 << 10 };

static struct bundle bundle;

/* The linker sends the product's reads here, so that a file changes at just that moment. */
static struct {
    int fd;
    off_t new_size;
} changing = { -1, 0 };

ssize_t __real_read_fully(int fd, void *data, size_t size);
ssize_t __wrap_read_fully(int fd, void *data, size_t size);

ssize_t __wrap_read_fully(int fd, void *data, size_t size)
{
    struct stat read, chosen;

    if (changing.fd >= 0 && fstat(fd, &read) == 0 && fstat(changing.fd, &chosen) == 0 &&
        read.st_ino == chosen.st_ino)
        assert_int_equal(ftruncate(changing.fd, changing.new_size), 0);
    return __real_read_fully(fd, data, size);
}

static struct dump_header header_of(uint32_t rank)
{
    struct dump_header header = { .version = DUMP_VERSION,
                                  .used = sizeof header,
                                  .state = DUMP_FINALIZED,
                                  .parts = MONITOR_DEFAULT,
                                  .pid = 100 + rank,
                                  .world_size = GOOD_RANKS + 1,
                                  .rank = rank };

    memcpy(header.magic, DUMP_MAGIC, sizeof header.magic);
    return header;
}

/* Returns the file, open. */
static int write_dump(const struct scratch *scratch, const char *name, struct dump_header header)
{
    scratch_write(scratch, name, &header, sizeof header);
    return openat(scratch->fd, name, O_WRONLY | O_CLOEXEC);
}

static void write_resized(const struct scratch *scratch, const char *name, off_t size,
                          uint32_t used)
{
    struct dump_header header = header_of(GOOD_RANKS);

    header.used = used;
    int fd = write_dump(scratch, name, header);
    assert_int_equal(ftruncate(fd, size), 0);
    close(fd);
}

static void read_beside_good_ranks(const struct scratch *scratch, enum dumps_moment moment)
{
    static const char *const names[GOOD_RANKS] = { "0.mpi", "1.mpi", "z.mpi" };
    struct rusage usage;

    for (uint32_t rank = 0; rank < GOOD_RANKS; rank++)
        close(write_dump(scratch, names[rank], header_of(rank)));
    bundle_free(&bundle);
    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_RUN);
    dumps_read(&bundle, scratch->fd, moment, NULL);
    getrusage(RUSAGE_SELF, &usage);
    assert_in_range(usage.ru_maxrss, 0, MAX_RESIDENT_KIB);
}

static void assert_refused(const struct scratch *scratch, const char *cause)
{
    read_beside_good_ranks(scratch, DUMPS_FINAL);
    assert_int_equal(bundle.ranks.count, GOOD_RANKS);
    assert_true(bundle.step.incomplete);
    assert_text_contains(bundle.step.reason, "bad.mpi was not loaded");
    assert_text_contains(bundle.step.reason, cause);
    remove_tree(scratch->fd, "bad.mpi");
    remove_tree(scratch->fd, "bad.mpi" DAMAGED_SUFFIX);
}

static void links_and_special_files_are_refused(void **state)
{
    const struct scratch *scratch = *state;

    close(write_dump(scratch, "valid", header_of(GOOD_RANKS)));
    assert_int_equal(symlinkat("valid", scratch->fd, "bad.mpi"), 0);
    assert_refused(scratch, "it is a link");
    assert_int_equal(linkat(scratch->fd, "valid", scratch->fd, "bad.mpi", 0), 0);
    assert_refused(scratch, "it is a link");
    assert_int_equal(mkfifoat(scratch->fd, "bad.mpi", 0600), 0);
    assert_refused(scratch, "not a regular file");
    assert_int_equal(mkdirat(scratch->fd, "bad.mpi", 0700), 0);
    assert_refused(scratch, "not a regular file");

    assert_int_equal(renameat(scratch->fd, "valid", scratch->fd, "valid.mpi"), 0);
    read_beside_good_ranks(scratch, DUMPS_FINAL);
    assert_int_equal(bundle.ranks.count, GOOD_RANKS + 1);
    assert_false(bundle.step.incomplete);
}

static void huge_sparse_and_truncated_files_are_refused(void **state)
{
    write_resized(*state, "bad.mpi", (off_t)DUMP_MAX_BYTES + 1, sizeof(struct dump_header));
    assert_refused(*state, "it is larger than");
    write_resized(*state, "bad.mpi", DUMP_MAX_BYTES, DUMP_MAX_BYTES);
    assert_refused(*state, "");
    write_resized(*state, "bad.mpi", 4096, 8192);
    assert_refused(*state, "");
    for (off_t size = 0; size < (off_t)sizeof(struct dump_header); size += 13) {
        write_resized(*state, "bad.mpi", size, sizeof(struct dump_header));
        assert_refused(*state, "");
    }
}

static void a_file_that_changes_while_read_is_refused_unless_live(void **state)
{
    for (changing.new_size = 10; changing.new_size <= 10000; changing.new_size *= 1000) {
        changing.fd = write_dump(*state, "bad.mpi", header_of(GOOD_RANKS));
        assert_refused(*state, "it changed while it was read");
        close(changing.fd);
    }
    changing.fd = write_dump(*state, "growing.mpi", header_of(GOOD_RANKS));
    read_beside_good_ranks(*state, DUMPS_LIVE);
    close(changing.fd);
    changing.fd = -1;
    assert_int_equal(bundle.ranks.count, GOOD_RANKS + 1);
}

static void a_directory_past_the_limit_says_so(void **state)
{
    const struct scratch *scratch = *state;
    char name[NAME_MAX];

    for (int i = 0; i <= DUMPS_MAX_FILES; i++) {
        snprintf(name, sizeof name, "many%d.mpi", i);
        assert_int_equal(mkfifoat(scratch->fd, name, 0600), 0);
    }
    read_beside_good_ranks(scratch, DUMPS_FINAL);
    assert_text_contains(bundle.step.reason, "the step left too many files");
}

static size_t count_entries(const char *path)
{
    DIR *listing = opendir(path);
    size_t count = 0;

    while (next_name(listing))
        count++;
    closedir(listing);
    return count;
}

static void a_newer_format_is_set_aside_on_a_shelf_of_bounded_size(void **state)
{
    const struct scratch *scratch = *state;
    struct dump_header newer = header_of(GOOD_RANKS);
    char label[NAME_MAX];

    newer.version++;
    for (int step = 0; step < DUMPS_MAX_SET_ASIDE + 3; step++) {
        close(write_dump(scratch, "newer.mpi", newer));
        read_beside_good_ranks(scratch, DUMPS_LIVE);
        assert_true(is_own(scratch->fd, "newer.mpi"));
        read_beside_good_ranks(scratch, DUMPS_FINAL);
        assert_text_contains(bundle.step.reason, "this release reads up to format");
        snprintf(label, sizeof label, "7.%d", step);
        assert_int_equal(dumps_set_aside(scratch->fd, scratch_path(scratch, "shelf"), label), 1);
    }
    assert_int_equal(count_entries(scratch_path(scratch, "shelf")), DUMPS_MAX_SET_ASIDE);
}

static int hang(struct bundle *unused, const void *context, struct error *err)
{
    return pause();
}

static int die(struct bundle *unused, const void *signal_number, struct error *err)
{
    return raise(*(const int *)signal_number);
}

static void a_reader_that_hangs_or_dies_leaves_the_bundle_as_it_was(void **state)
{
    struct bundle kept;
    struct error err;

    bundle_init(&kept, BUNDLE_STEP, ORIGIN_SLURM);
    kept.job_id = 7;
    assert_int_equal(isolated_fill(&kept, &(struct isolated_work){ hang, NULL, -1, 10 }, &err),
                     ISOLATED_STARVED);
    struct isolated_work dying = { die, &(int){ SIGKILL }, -1, 60000 };
    assert_int_equal(isolated_fill(&kept, &dying, &err), ISOLATED_KILLED);
    dying.context = &(int){ SIGUSR1 };
    assert_int_equal(isolated_fill(&kept, &dying, &err), ISOLATED_FAILED);
    assert_int_equal(kept.job_id, 7);
}

static void a_tree_of_any_depth_is_removed_and_its_links_are_not_followed(void **state)
{
    const struct scratch *scratch = *state;
    int directory = dup(scratch->fd);

    for (int depth = 0; depth < 3000; depth++) {
        assert_int_equal(mkdirat(directory, "d", 0700), 0);
        int below = openat(directory, "d", O_RDONLY | O_CLOEXEC);
        close(directory);
        directory = below;
    }
    assert_int_equal(symlinkat(scratch->path, directory, "link"), 0);
    close(directory);
    scratch_write(scratch, "kept", "", 0);
    assert_int_equal(remove_tree(scratch->fd, "d"), 0);
    assert_int_equal(count_entries(scratch->path), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(links_and_special_files_are_refused),
        scratch_test(huge_sparse_and_truncated_files_are_refused),
        scratch_test(a_file_that_changes_while_read_is_refused_unless_live),
        scratch_test(a_directory_past_the_limit_says_so),
        scratch_test(a_newer_format_is_set_aside_on_a_shelf_of_bounded_size),
        cmocka_unit_test(a_reader_that_hangs_or_dies_leaves_the_bundle_as_it_was),
        scratch_test(a_tree_of_any_depth_is_removed_and_its_links_are_not_followed),
    };

    setrlimit(RLIMIT_CPU, &(struct rlimit){ MAX_CPU_SECONDS, MAX_CPU_SECONDS });
    return cmocka_run_group_tests(tests, NULL, NULL);
}

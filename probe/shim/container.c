/*
 * Says why a container left no dump. The shim is loaded into the container runtime too, however
 * that was started, and there it notes what may keep it out. A shim that does get in takes the note
 * back.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/container.h"
#include "common/launch.h"
#include "probe/runtime/mapping.h"

enum { MAX_COMMAND_BYTES = 16384, MAX_WORD_BYTES = 64 };

#define DROPS_VARIABLES "drops the variables that load the probe"
#define SKIPS_BINDS "skips the site's binds, which hold the probe"

/* Apptainer's options that can keep the probe out, the most decisive first. */
static const struct obstacle {
    const char *option, *variable;
    char letter;
    const char *effect;
} obstacles[] = {
    { "--containall", "CONTAINALL", 'C', DROPS_VARIABLES },
    { "--compat", "COMPAT", 0, DROPS_VARIABLES },
    { "--cleanenv", "CLEANENV", 'e', DROPS_VARIABLES },
    { "--contain", "CONTAIN", 'c', SKIPS_BINDS },
    { "--writable", "WRITABLE", 'w', "skips the probe's binds unless the image has those folders" },
};
enum { OBSTACLES = sizeof obstacles / sizeof *obstacles };

/* The options whose value may be the next word, which is then not the image. */
static const char valued_letters[] = "BHoSWs";
static const char valued_options[] =
    " --add-caps --app --apply-cgroups --bind --blkio-weight --blkio-weight-device --containlibs"
    " --cpu-shares --cpus --cpuset-cpus --cpuset-mems --cwd --dmtcp-launch --dmtcp-restart --dns"
    " --drop-caps --env --env-file --fusemount --home --hostname --memory --memory-reservation"
    " --memory-swap --mount --netns-path --network --network-args --no-mount --overlay --pem-path"
    " --pids-limit --pwd --runscript-timeout --scratch --security --shell --tmpdir --workdir ";

static bool is_among(const char *word, const char *words)
{
    char padded[MAX_WORD_BYTES];

    return snprintf(padded, sizeof padded, " %s ", word) < (int)sizeof padded &&
           strstr(words, padded);
}

static const char *next_word(const char *word)
{
    return word + strlen(word) + 1;
}

/* The command's words follow each other, and an empty one ends them. */
static bool has_option(const char *word, const struct obstacle *obstacle)
{
    for (; *word == '-'; word = next_word(word)) {
        const bool is_long = word[1] == '-';
        const size_t letters = is_long ? 0 : strcspn(word, valued_letters);
        if (strcmp(word, obstacle->option) == 0 || memchr(word, obstacle->letter, letters))
            return true;
        if (is_long ? is_among(word, valued_options) : word[letters] && !word[letters + 1])
            word = next_word(word);
    }
    return false;
}

static bool has_variable(const char *prefix, const struct obstacle *obstacle)
{
    char name[MAX_WORD_BYTES];

    snprintf(name, sizeof name, "%s_%s", prefix, obstacle->variable);
    const char *value = getenv(name);
    return value && (strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0);
}

/* Finds what follows the word that starts a container, as in "apptainer -q exec ...". */
static const char *read_options(char command[MAX_COMMAND_BYTES])
{
    const int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);

    memset(command, 0, MAX_COMMAND_BYTES);
    if (fd < 0)
        return NULL;
    /* The rest ends the last word, an option's value that was cut off, and the list. */
    const ssize_t size = read(fd, command, MAX_COMMAND_BYTES - 3);
    close(fd);
    for (const char *word = command; size > 0 && *word; word = next_word(word))
        if (is_among(word, " exec run shell "))
            return next_word(word);
    return NULL;
}

static void explain(int note, const char *runtime, const char *options)
{
    if (is_among(runtime, " podman docker ")) {
        dprintf(note, NOT_IN_CONTAINER "%s passes on neither its files nor its variables", runtime);
        return;
    }
    for (const struct obstacle *obstacle = obstacles; obstacle < obstacles + OBSTACLES;
         obstacle++) {
        if (has_option(options, obstacle) || has_variable("APPTAINER", obstacle) ||
            has_variable("SINGULARITY", obstacle)) {
            dprintf(note, NOT_IN_CONTAINER "%s %s %s", runtime, obstacle->option, obstacle->effect);
            return;
        }
    }
    dprintf(note, NOT_IN_CONTAINER CONTAINER_NEEDS("%s.conf"), runtime);
}

static void keep_if_runtime_ended(const char *path)
{
    const int note = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char opened[MAX_WORD_BYTES], kept[PATH_MAX + sizeof CONTAINER_KEPT_SUFFIX];
    pid_t runtime;

    if (note < 0)
        return;
    /* Not by its name, which another task's note may have by now. */
    snprintf(opened, sizeof opened, "/proc/self/fd/%d", note);
    snprintf(kept, sizeof kept, "%s" CONTAINER_KEPT_SUFFIX, path);
    if (pread(note, &runtime, sizeof runtime, CONTAINER_PID_OFFSET) == sizeof runtime &&
        kill(runtime, 0) < 0 && errno == ESRCH)
        (void)!linkat(AT_FDCWD, opened, AT_FDCWD, kept, AT_SYMLINK_FOLLOW);
    close(note);
}

/* Not inlined, to keep its buffers off the stack of every other process. */
__attribute__((noinline)) static void leave_note(const char *path, const char *runtime)
{
    char command[MAX_COMMAND_BYTES], draft[PATH_MAX];
    const char *options = read_options(command);
    const pid_t pid = getpid();

    if (!options || snprintf(draft, sizeof draft, "%s.%d", path, pid) >= (int)sizeof draft)
        return;
    const int note = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (note < 0)
        return;
    if (file_size_is_allowed(CONTAINER_NOTE_BYTES)) {
        explain(note, runtime, options);
        (void)!pwrite(note, &pid, sizeof pid, CONTAINER_PID_OFFSET);
    }
    close(note);
    keep_if_runtime_ended(path);
    rename(draft, path);
}

__attribute__((constructor)) static void on_load(void)
{
    const char *program = program_invocation_short_name;
    const bool is_runtime = is_among(program, " apptainer singularity podman docker ");
    const bool is_inside = getenv("APPTAINER_CONTAINER") || getenv("SINGULARITY_CONTAINER") ||
                           getenv(ENV_IN_CONTAINER);
    const char *directory = is_runtime || is_inside ? launch_dump_dir() : NULL;
    const int saved_errno = errno;
    char path[PATH_MAX];

    if (!directory || snprintf(path, sizeof path, "%s/" CONTAINER_FILE, directory) >= PATH_MAX)
        return;
    if (is_runtime)
        leave_note(path, program);
    else
        unlink(path);
    errno = saved_errno;
}

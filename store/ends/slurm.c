#include "store/ends/slurm.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/files.h"

enum { ANSWER_SECONDS = 20, MAX_ANSWER_BYTES = 64 << 20 };

/* Such variables could filter a listing, and a job that is not listed counts as ended. */
static bool steers_commands(const char *variable)
{
    static const char *const prefixes[] = { "SQUEUE_", "SACCT_", "SCONTROL_",
                                            "SLURM_CLUSTERS=", "SLURM_TIME_FORMAT=" };

    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static const char *const *environment_with(struct arena *arena, const char *setting)
{
    LIST(const char *) variables = { 0 };

    for (char **variable = environ; *variable; variable++)
        if (!steers_commands(*variable))
            *LIST_ADD(arena, &variables) = *variable;
    *LIST_ADD(arena, &variables) = "SLURM_TIME_FORMAT=%s";
    *LIST_ADD(arena, &variables) = setting;
    *LIST_ADD(arena, &variables) = NULL;
    return variables.items;
}

static int run_to_end(const struct child *child, struct error *err)
{
    char said[256] = "";
    const pid_t pid = child_start(child, err);

    if (pid < 0)
        return -1;
    const int status = child_wait(pid, clock_ms() + ANSWER_SECONDS * MS_PER_SECOND);
    if (status == 0)
        return 0;
    if (status == CHILD_TIMED_OUT)
        return fail(err, "%s gave no answer within %d s", child->argv[0], ANSWER_SECONDS);
    if (pread(child->errors, said, sizeof said - 1, 0) < 0)
        return fail_errno(err, "%s failed", child->argv[0]);
    return fail(err, "%s failed: %.*s", child->argv[0], (int)strcspn(said, "\n"), said);
}

/* Returns the command's output for the caller to free, or NULL. The setting may be NULL. */
static char *ask(struct arena *arena, const char *const *argv, const char *setting,
                 struct error *err)
{
    const struct child child = { argv, environment_with(arena, setting),
                                 .output = memfd_create("output", MFD_CLOEXEC),
                                 .errors = memfd_create("errors", MFD_CLOEXEC) };
    char *answer = NULL;
    size_t size;

    if (child.output < 0 || child.errors < 0) {
        fail_errno(err, "cannot keep the output of %s", argv[0]);
    } else if (run_to_end(&child, err) == 0) {
        lseek(child.output, 0, SEEK_SET);
        answer = read_to_end(child.output, MAX_ANSWER_BYTES, &size);
        if (!answer)
            fail_errno(err, "cannot read the output of %s", argv[0]);
    }
    if (child.output >= 0)
        close(child.output);
    if (child.errors >= 0)
        close(child.errors);
    return answer;
}

/* Of a line such as "ClusterName     = test"; empty if there is none. */
static const char *value_of(struct arena *arena, const char *settings, const char *key)
{
    const char *line = strstr(settings, arena_printf(arena, "\n%s ", key));

    if (!line)
        return "";
    line += 1 + strlen(key);
    line += strspn(line, " =");
    return arena_text(arena, line, strcspn(line, "\n"));
}

/* Returns whether they are those of that cluster, or -1. */
static int read_settings(struct slurm *slurm, const char *cluster, struct error *err)
{
    struct arena *arena = slurm->arena;
    const char *const argv[] = { "scontrol", "show", "config", slurm->cluster_option, NULL };
    char *settings = ask(arena, argv, NULL, err);

    if (!settings)
        return -1;
    slurm->has_accounting = strstr(value_of(arena, settings, "AccountingStorageType"), "slurmdbd");
    slurm->hides_jobs = strstr(value_of(arena, settings, "PrivateData"), "jobs");
    const bool is_it = strcmp(value_of(arena, settings, "ClusterName"), cluster) == 0;
    free(settings);
    return is_it;
}

int slurm_find(struct slurm *slurm, struct arena *arena, const char *cluster, struct error *err)
{
    *slurm = (struct slurm){ .arena = arena };
    int found = read_settings(slurm, cluster, err);

    if (found == 0 && slurm->has_accounting) {
        slurm->cluster_option = arena_printf(arena, "--clusters=%s", cluster);
        found = read_settings(slurm, cluster, err);
    }
    if (found == 0)
        return fail(err, "this host's Slurm does not know that cluster");
    return found < 0 ? -1 : 0;
}

/* A job's name can hold any text, and so could pose as further rows if it knew the separator. */
static const char *make_separator(struct arena *arena, struct error *err)
{
    uint32_t random;

    if (getrandom(&random, sizeof random, 0) == sizeof random)
        return arena_printf(arena, "|%08" PRIx32, random);
    fail_errno(err, "cannot get a random number");
    return NULL;
}

static int parse_and_free(struct arena *arena, char *answer, const char *separator,
                          enum run_source source, struct runs *runs, struct error *err)
{
    if (!answer)
        return -1;
    const int status = runs_parse(arena, answer, separator, source, runs, err);
    free(answer);
    return status == 0 ? 0
                       : fail_within(err, "cannot read the output of %s",
                                     source == FROM_SQUEUE ? "squeue" : "sacct");
}

int slurm_list_queue(const struct slurm *slurm, struct runs *runs, struct error *err)
{
    struct arena *arena = slurm->arena;
    const char *const argv[] = { "squeue",     "--all",        "--local",
                                 "--noheader", "--states=all", slurm->cluster_option,
                                 NULL };
    const char *separator = make_separator(arena, err), *format = "SQUEUE_FORMAT2=";
    char columns[] = SQUEUE_COLUMNS, *rest = columns;

    if (!separator)
        return -1;
    for (const char *column; (column = strsep(&rest, ","));)
        format = arena_printf(arena, "%s%s:%s%s", format, column, separator, rest ? "," : "");
    return parse_and_free(arena, ask(arena, argv, format, err), separator, FROM_SQUEUE, runs, err);
}

int slurm_list_accounted(const struct slurm *slurm, const char *job_ids, struct runs *runs,
                         struct error *err)
{
    struct arena *arena = slurm->arena;
    const char *separator = make_separator(arena, err);

    if (!separator)
        return -1;
    const char *const argv[] = { "sacct",
                                 "--allusers",
                                 "--allocations",
                                 "--duplicates",
                                 "--noheader",
                                 "--noconvert",
                                 "--parsable",
                                 arena_printf(arena, "--format=%s", SACCT_COLUMNS),
                                 arena_printf(arena, "--delimiter=%s", separator),
                                 arena_printf(arena, "--jobs=%s", job_ids),
                                 slurm->cluster_option ? slurm->cluster_option : "--local",
                                 NULL };
    return parse_and_free(arena, ask(arena, argv, NULL, err), separator, FROM_SACCT, runs, err);
}

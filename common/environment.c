#include "common/environment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/launch.h"
#include "common/ompi_monitoring.h"
#include "common/paths.h"

#define PRELOAD "LD_PRELOAD"
#define PRELOAD_SEPARATORS ": "
/* A program built with AddressSanitizer refuses to start behind any preload without this. */
#define ASAN_OPTIONS "ASAN_OPTIONS"
#define ASAN_CONSENT "verify_asan_link_order=0:"

static const char *get_own(void *context, const char *name)
{
    (void)context;
    return getenv(name);
}

static int set_own(void *context, const char *name, const char *value)
{
    (void)context;
    return value ? setenv(name, value, 1) : unsetenv(name);
}

const struct environment own_environment = { get_own, set_own, NULL };

static bool is_probe(const char *entry, size_t length)
{
    size_t tail = strlen(PROBE_PATH);

    return length >= tail && memcmp(entry + length - tail, PROBE_PATH, tail) == 0;
}

/* Sets LD_PRELOAD to first, which may be empty, followed by its old entries other than a probe. */
static int set_preload(const struct environment *environment, const char *first)
{
    const char *held = environment_get(environment, PRELOAD);
    const char *next = held ? held : "";
    char *list = malloc(strlen(first) + strlen(next) + sizeof ":");

    if (!list)
        return -1;
    char *end = stpcpy(list, first);
    while (*(next += strspn(next, PRELOAD_SEPARATORS))) {
        size_t length = strcspn(next, PRELOAD_SEPARATORS);
        if (!is_probe(next, length))
            end += sprintf(end, "%s%.*s", end > list ? ":" : "", (int)length, next);
        next += length;
    }
    int status = environment_set(environment, PRELOAD, *list ? list : NULL);
    free(list);
    return status;
}

static int add_asan_consent(const struct environment *environment)
{
    const char *held = environment_get(environment, ASAN_OPTIONS);
    char *options;

    if (asprintf(&options, ASAN_CONSENT "%s", held ? held : "") < 0)
        return -1;
    int status = environment_set(environment, ASAN_OPTIONS, options);
    free(options);
    return status;
}

static void remove_asan_consent(const struct environment *environment)
{
    const char *held = environment_get(environment, ASAN_OPTIONS);

    if (!held || strncmp(held, ASAN_CONSENT, strlen(ASAN_CONSENT)) != 0)
        return;
    char *rest = strdup(held + strlen(ASAN_CONSENT));
    if (rest)
        environment_set(environment, ASAN_OPTIONS, *rest ? rest : NULL);
    free(rest);
}

static int set_number(const struct environment *environment, const char *name, uint64_t value)
{
    char text[sizeof "18446744073709551615"];

    snprintf(text, sizeof text, "%" PRIu64, value);
    return environment_set(environment, name, text);
}

/* The dynamic linker would complain on the job's stderr of a preload that it cannot load. */
static int find_probe(char probe[PATH_MAX], struct error *err)
{
    if (path_installed(probe, PROBE_PATH, err) < 0)
        return -1;
    if (strpbrk(probe, PRELOAD_SEPARATORS))
        return fail(err, "%s cannot be preloaded; install under a path without spaces or colons",
                    probe);
    return access(probe, R_OK) < 0 ? fail_errno(err, "cannot read the probe %s", probe) : 0;
}

/* The name one level further in than any that the process has inherited. */
static const char *own_dump_dir_variable(const struct environment *environment)
{
    int level = DUMP_DIR_LEVELS - 1;

    while (level > 0 && !environment_get(environment, dump_dir_variables[level - 1]))
        level--;
    return dump_dir_variables[level];
}

int environment_monitor(const struct environment *environment, const struct config *config,
                        unsigned parts, const char *dump_dir, struct error *err)
{
    const char *excluded = *config->exclude_executables ? config->exclude_executables : NULL;
    const char *own_variable = own_dump_dir_variable(environment);
    char probe[PATH_MAX];

    environment_unmonitor(environment);
    if (find_probe(probe, err) < 0)
        return -1;
    if (environment_set(environment, ENV_DUMP_DIR, dump_dir) < 0 ||
        environment_set(environment, own_variable, dump_dir) < 0 ||
        set_number(environment, ENV_PARTS, parts) < 0 ||
        set_number(environment, ENV_PROBE_MEMORY, config->probe_memory) < 0 ||
        set_number(environment, ENV_RCACHE_INTERVAL, config->rcache_interval_ms) < 0 ||
        environment_set(environment, ENV_EXCLUDE, excluded) < 0 ||
        ((parts & MONITOR_OMPI) && ompi_monitoring_enable(environment, dump_dir) < 0) ||
        add_asan_consent(environment) < 0 || set_preload(environment, probe) < 0) {
        environment_unmonitor(environment);
        return fail(err, "cannot add the probe to the environment");
    }
    return 0;
}

void environment_unmonitor(const struct environment *environment)
{
    static const char *const names[] = {
        ENV_PARTS,
        ENV_PROBE_MEMORY,
        ENV_RCACHE_INTERVAL,
        ENV_EXCLUDE,
    };
    const char *dump_dir = environment_get(environment, ENV_DUMP_DIR);

    if (!dump_dir)
        return;
    ompi_monitoring_disable(environment, dump_dir);
    set_preload(environment, "");
    remove_asan_consent(environment);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        environment_set(environment, names[i], NULL);
    for (int level = 0; level < DUMP_DIR_LEVELS; level++)
        environment_set(environment, dump_dir_variables[level], NULL);
}

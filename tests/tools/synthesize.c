/*
 * usage: synthesize DATABASE [KEY=VALUE...]
 *
 * Stores jobs of tests/support/synthetic.h. The keys are jobs (how many), job, step, restart, uid,
 * nodes, ranks_per_node, start, user, account, name, app, partition and halo_name.
 */
#include <err.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/synthetic.h"

static char **arguments;

static const char *text(const char *key)
{
    for (char **argument = arguments; *argument; argument++)
        if (strncmp(*argument, key, strlen(key)) == 0 && (*argument)[strlen(key)] == '=')
            return *argument + strlen(key) + 1;
    return NULL;
}

static uint32_t number(const char *key, uint64_t otherwise)
{
    return (uint32_t)(text(key) ? strtoull(text(key), NULL, 10) : otherwise);
}

int main(int argc, char **argv)
{
    struct error error;

    if (argc < 2)
        errx(2, "usage: synthesize DATABASE [KEY=VALUE...]");
    arguments = argv + 2;
    struct synthetic job = {
        .job_id = number("job", 100),
        .step_id = number("step", 0),
        .restart = number("restart", 0),
        .uid = number("uid", getuid()),
        .nodes = number("nodes", 2),
        .ranks_per_node = number("ranks_per_node", 64),
        .start = number("start", time(NULL) - SYNTHETIC_SECONDS),
        .user = text("user"),
        .account = text("account"),
        .name = text("name"),
        .app = text("app"),
        .partition = text("partition"),
        .halo_name = text("halo_name"),
    };
    struct store *store = store_open(argv[1], STORE_WRITE, 10000, &error);
    if (!store || store_begin(store, &error) != 0)
        errx(1, "%s", error.text);
    for (uint32_t left = number("jobs", 1); left > 0; left--, job.job_id++)
        if (synthetic_load(store, &job, &error) != 0)
            errx(1, "%s", error.text);
    if (store_commit(store, &error) != 0)
        errx(1, "%s", error.text);
    store_close(store);
    return 0;
}

#include "tests/support/keys.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static char **given;
static time_t now; /* the same for every job */

void keys_use(char **arguments)
{
    given = arguments;
    now = time(NULL);
}

const char *key_text(const char *key)
{
    for (char **argument = given; *argument; argument++)
        if (strncmp(*argument, key, strlen(key)) == 0 && (*argument)[strlen(key)] == '=')
            return *argument + strlen(key) + 1;
    return NULL;
}

uint32_t key_number(const char *key, uint64_t otherwise)
{
    return (uint32_t)(key_text(key) ? strtoull(key_text(key), NULL, 10) : otherwise);
}

struct synthetic keys_job(void)
{
    const uint32_t steps = key_number("steps", 0),
                   seconds = key_number("seconds", SYNTHETIC_SECONDS);

    return (struct synthetic){
        .job_id = key_number("job", 100),
        .step_id = key_number("step", 0),
        .restart = key_number("restart", 0),
        .uid = key_number("uid", getuid()),
        .nodes = key_number("nodes", 2),
        .ranks_per_node = key_number("ranks_per_node", 64),
        .start = key_number("start", now - (time_t)(steps ? steps : 1) * seconds),
        .user = key_text("user"),
        .account = key_text("account"),
        .name = key_text("name"),
        .app = key_text("app"),
        .partition = key_text("partition"),
        .halo_name = key_text("halo_name"),
        .seconds = seconds,
        .steps = steps,
        .comms = key_number("comms", 0),
        .leaf_nodes = key_number("leaf_nodes", 0),
        .dense = key_number("dense", 0),
        .uneven = key_number("uneven", 0),
        .evidence = key_number("evidence", 0),
        .hung = key_number("hung", 0),
        .troubled = key_number("troubled", 0),
    };
}

struct synthetic keys_nth_job(uint32_t index)
{
    struct synthetic job = keys_job();

    if (key_number("array", 0)) {
        job.array_job_id = job.job_id;
        job.array_task_id = index;
    }
    job.job_id += index;
    return job;
}

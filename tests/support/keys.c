#include "tests/support/keys.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static char **given;

void keys_use(char **arguments)
{
    given = arguments;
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
    return (struct synthetic){
        .job_id = key_number("job", 100),
        .step_id = key_number("step", 0),
        .restart = key_number("restart", 0),
        .uid = key_number("uid", getuid()),
        .nodes = key_number("nodes", 2),
        .ranks_per_node = key_number("ranks_per_node", 64),
        .start = key_number("start", time(NULL) - SYNTHETIC_SECONDS),
        .user = key_text("user"),
        .account = key_text("account"),
        .name = key_text("name"),
        .app = key_text("app"),
        .partition = key_text("partition"),
        .halo_name = key_text("halo_name"),
    };
}

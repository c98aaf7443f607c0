#include "common/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/files.h"

static bool is_valid(const struct config *config, const struct config_key *key)
{
    const char *member = (const char *)config + key->offset;
    const uint64_t *number = (const void *)member;

    switch (key->type) {
    case CONFIG_SWITCH:
        return true;
    case CONFIG_PATH:
        return (*member == '/' || !*key->fallback) && strlen(member) < CONFIG_MAX_LINE;
    case CONFIG_ADDRESS:
    case CONFIG_NAME:
        return strlen(member) < CONFIG_MAX_LINE;
    case CONFIG_LIST:
        return strlen(member) < CONFIG_LIST_SIZE;
    default:
        return *number >= key->least && *number <= key->most;
    }
}

/* A file is refused with its name and a line, or else every value is within its limits. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct config config;
    int fd = memfd_create("config", MFD_CLOEXEC);
    char path[PATH_MAX];
    struct error err;

    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    if (write_all(fd, data, size) < 0)
        abort();
    if (config_load(&config, path, &err) == 0) {
        for (const struct config_key *key = config_keys; key->name; key++)
            if (!is_valid(&config, key))
                abort();
        config_excludes_job(&config, "debug", "physics");
    } else if (strncmp(err.text, path, strlen(path)) != 0 ||
               strtol(err.text + strlen(path) + 1, NULL, 10) < 1) {
        abort();
    }
    close(fd);
    return 0;
}

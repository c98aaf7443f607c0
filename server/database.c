#include "server/database.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/log.h"
#include "store/local_disk.h"
#include "store/store.h"

enum { BUSY_MS = 30000 };

static const char *const suffixes[] = { "", "-wal", "-shm" };

/*
 * Makes a world-readable file private. One that only its group can read is left as the admin set
 * it.
 */
static int close_to_others(const char *path, const char *suffix, struct error *err)
{
    char name[PATH_MAX];
    struct stat status;

    snprintf(name, sizeof name, "%s%s", path, suffix);
    if (stat(name, &status) != 0 || !(status.st_mode & S_IRWXO))
        return 0;
    if (chmod(name, status.st_mode & S_IRWXU) != 0)
        return fail_errno(err, "every user can read %s, despite PrivateData; chmod", name);
    log_line(LOG_NOTICE, "%s is now for its owner only, as PrivateData asks", name);
    return 0;
}

int database_prepare(const struct config *config, struct error *err)
{
    if (database_check_local(config->database, err) != 0)
        return -1;
    struct store *store = store_open(config->database, STORE_WRITE, BUSY_MS, err);
    if (!store)
        return -1;
    store_close(store);
    /* SQLite silently opens a file that it cannot write as read-only. */
    if (access(config->database, W_OK) != 0)
        return fail_errno(err, "uid %u cannot write %s", geteuid(), config->database);
    for (size_t i = 0; i < LENGTH(suffixes) && config->private_data; i++)
        if (close_to_others(config->database, suffixes[i], err) != 0)
            return -1;
    return 0;
}

uint64_t database_bytes(const char *path)
{
    uint64_t bytes = 0;

    for (size_t i = 0; i < LENGTH(suffixes); i++) {
        char name[PATH_MAX];
        struct stat status;
        snprintf(name, sizeof name, "%s%s", path, suffixes[i]);
        if (stat(name, &status) == 0)
            bytes += (uint64_t)status.st_size;
    }
    return bytes;
}

#include "collector/daemon/database.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "collector/daemon/log.h"
#include "collector/store/store.h"

enum { BUSY_MS = 30000 };

static const char *const suffixes[] = { "", "-wal", "-shm" };

/* FUSE is here because it hides what it serves, which is often remote. */
static const struct {
    uint32_t magic;
    const char *name;
} shared_systems[] = {
    { 0x6969, "NFS" },        { 0x517B, "SMB" },        { 0xFF534D42, "CIFS" },
    { 0xFE534D42, "SMB" },    { 0x0BD00BD0, "Lustre" }, { 0x47504653, "GPFS" },
    { 0x19830326, "BeeGFS" }, { 0x00C36400, "CephFS" }, { 0xAAD7AAEA, "PanFS" },
    { 0x5346414F, "AFS" },    { 0x6B414653, "AFS" },    { 0x01161970, "GFS2" },
    { 0x7461636F, "OCFS2" },  { 0x01021997, "9P" },     { 0x65735546, "FUSE" },
};

int database_check_local(const char *path, struct error *err)
{
    char copy[PATH_MAX], *place = copy;
    struct statfs system;

    snprintf(copy, sizeof copy, "%s", path);
    while (statfs(place, &system) != 0) {
        if (strlen(place) <= 1)
            return fail_errno(err, "%s", path);
        place = dirname(place);
    }
    for (size_t i = 0; i < LENGTH(shared_systems); i++)
        if ((uint32_t)system.f_type == shared_systems[i].magic)
            return fail(err,
                        "%s is on %s, where SQLite's locks do not protect it; "
                        "set Database to a file on a local disk",
                        path, shared_systems[i].name);
    return 0;
}

/* A file that only a group may read stays so, since an admin must have meant that. */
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
    /* SQLite quietly opens such a file for reading. */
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

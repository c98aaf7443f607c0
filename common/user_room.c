#include "common/user_room.h"

#include <ftw.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "common/paths.h"

enum {
    OPEN_DIRECTORIES = 8,
    /* A step's start must not wait for a walk of any length, so more than this counts as full. */
    MOST_FILES = 65536,
    MOST_LEVELS = 16,
};

/* nftw passes no context. */
static struct {
    uid_t uid;
    uint64_t left, files;
} walk;

uint64_t user_room_bytes(const struct config *config)
{
    struct statvfs system;

    if (config->user_run_dir_bytes)
        return config->user_run_dir_bytes;
    /* A tmpfs without a limit has no blocks. */
    if (statvfs(config->run_dir, &system) != 0 || system.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)system.f_blocks * system.f_frsize / 2;
}

static int count_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)path;
    if (type == FTW_NS)
        return FTW_CONTINUE;
    if (status->st_uid != walk.uid)
        return type == FTW_D && place->level > 1 ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    walk.left -= MIN(walk.left, (uint64_t)status->st_blocks * S_BLKSIZE);
    if (++walk.files > MOST_FILES || place->level > MOST_LEVELS)
        walk.left = 0;
    return walk.left > 0 ? FTW_CONTINUE : FTW_STOP;
}

struct room_share user_room_share(const struct config *config, uid_t uid, uint64_t processes)
{
    char path[PATH_MAX];
    struct error ignored;

    walk.uid = uid;
    walk.left = user_room_bytes(config);
    walk.files = 0;
    /* RunDir itself may be a link. */
    if (path_format(path, &ignored, "%s/.", config->run_dir) == 0)
        nftw(path, count_entry, OPEN_DIRECTORIES, FTW_PHYS | FTW_MOUNT | FTW_ACTIONRETVAL);
    const uint64_t share = MAX(walk.left / processes, LEAST_PROBE_MEMORY);
    return (struct room_share){ MIN(share, config->probe_memory), .was_full = walk.left == 0 };
}

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/files.h"

enum { MAX_KEPT_BYTES = 32 << 20, SHELF_MODE = 0700 };

static bool is_worth_keeping(int directory, const char *name)
{
    struct stat status;

    return has_suffix(name, DAMAGED_SUFFIX) &&
           fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode) &&
           status.st_blocks * S_BLKSIZE <= MAX_KEPT_BYTES;
}

/*
 * Deletes the oldest file by ctime, which the move here has set and which its owner cannot forge.
 */
static void make_room(int shelf)
{
    DIR *listing = list_directory(shelf);
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    int count = 0;

    for (const char *name; (name = next_name(listing));) {
        struct stat status;
        if (fstatat(shelf, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
            continue;
        if (count++ == 0 || status.st_ctime < oldest_time) {
            oldest_time = status.st_ctime;
            snprintf(oldest, sizeof oldest, "%s", name);
        }
    }
    if (listing)
        closedir(listing);
    if (count >= DUMPS_MAX_SET_ASIDE)
        remove_tree(shelf, oldest);
}

int dumps_set_aside(int directory, const char *shelf_path, const char *label)
{
    DIR *listing = list_directory(directory);
    struct error ignored;
    int moved = 0, shelf = -1;

    for (const char *name; moved < DUMPS_MAX_SET_ASIDE && (name = next_name(listing));) {
        char labelled[NAME_MAX + 1];
        if (!is_worth_keeping(directory, name))
            continue;
        if (shelf < 0 && (shelf = open_own_directory(shelf_path, SHELF_MODE, &ignored)) < 0)
            break;
        snprintf(labelled, sizeof labelled, "%.64s.%.128s", label, name);
        make_room(shelf);
        moved += renameat(directory, name, shelf, labelled) == 0;
    }
    if (listing)
        closedir(listing);
    if (shelf >= 0)
        close(shelf);
    return moved;
}

#include <fcntl.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/dumps.h"
#include "common/files.h"

enum {
    MOST_WHOLE_BYTES = 32 << 20,
    MOST_START_BYTES = 1 << 20,
    ROOM_PER_FILE = 4 * DUMPS_MAX_SET_ASIDE, /* so a user's files take a quarter of their room */
    SHELF_MODE = 0700,
};

struct shelved {
    const char *name;
    struct stat status;
    size_t of_same_owner;
};

static int by_turn_to_go(const void *left_item, const void *right_item)
{
    const struct shelved *left = left_item, *right = right_item;

    if (left->of_same_owner != right->of_same_owner)
        return COMPARE(right->of_same_owner, left->of_same_owner);
    if (left->status.st_ctim.tv_sec != right->status.st_ctim.tv_sec)
        return COMPARE(left->status.st_ctim.tv_sec, right->status.st_ctim.tv_sec);
    return COMPARE(left->status.st_ctim.tv_nsec, right->status.st_ctim.tv_nsec);
}

/* Deletes the oldest files of the user who has the most, so that no one's push out all others'. */
static void trim(int shelf)
{
    DIR *listing = list_directory(shelf);
    struct arena arena = { 0 };
    LIST(struct shelved) files = { 0 };
    struct stat status;

    for (const char *name; (name = next_name(listing));)
        if (fstatat(shelf, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            *LIST_ADD(&arena, &files) =
                (struct shelved){ arena_printf(&arena, "%s", name), status, 0 };
    if (listing)
        closedir(listing);
    for (; files.count > DUMPS_MAX_SET_ASIDE; files.items++, files.count--) {
        EACH (file, files) {
            file->of_same_owner = 0;
            EACH (other, files)
                file->of_same_owner += other->status.st_uid == file->status.st_uid;
        }
        LIST_SORT(&files, by_turn_to_go);
        remove_tree(shelf, files.items->name);
    }
    arena_free(&arena);
}

typedef bool keeper(int directory, const char *name, const struct stat *status, int shelf,
                    const char *new_name, size_t most_bytes);

static bool move_whole(int directory, const char *name, const struct stat *status, int shelf,
                       const char *new_name, size_t most_bytes)
{
    return (size_t)status->st_blocks * S_BLKSIZE <= most_bytes &&
           renameat(directory, name, shelf, new_name) == 0;
}

/* A copy, since the user may still have the file itself open, and could make it grow. */
static bool copy_start(int directory, const char *name, const struct stat *status, int shelf,
                       const char *new_name, size_t most_bytes)
{
    const size_t size = MIN((size_t)status->st_size, most_bytes);
    void *start = malloc(size + 1);
    const bool is_read = start && dump_peek(directory, name, start, size);

    /* The copy needs this room, if the dumps have filled RunDir. */
    unlinkat(directory, name, 0);
    const bool is_copied = is_read &&
                           replace_file_at(shelf, new_name, start, size, (gid_t)-1) == 0 &&
                           fchownat(shelf, new_name, status->st_uid, (gid_t)-1, 0) == 0;
    free(start);
    return is_copied;
}

static int set_aside(int directory, const char *shelf_path, const char *label, keeper *keep,
                     size_t most_bytes)
{
    DIR *listing = list_directory(directory);
    struct error ignored;
    int kept = 0, shelf = -1;

    for (const char *name; kept < DUMPS_MAX_SET_ASIDE && (name = next_name(listing));) {
        char labelled[NAME_MAX + 1];
        struct stat status;
        if (!has_suffix(name, DAMAGED_SUFFIX) ||
            fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (shelf < 0 && (shelf = open_own_directory(shelf_path, SHELF_MODE, &ignored)) < 0)
            break;
        snprintf(labelled, sizeof labelled, "%.64s.%.128s", label, name);
        kept += keep(directory, name, &status, shelf, labelled, most_bytes);
    }
    if (listing)
        closedir(listing);
    if (shelf >= 0) {
        trim(shelf);
        close(shelf);
    }
    return kept;
}

int dumps_set_aside(int directory, const char *shelf, const char *label)
{
    return set_aside(directory, shelf, label, move_whole, MOST_WHOLE_BYTES);
}

int dumps_set_aside_starts(int directory, const char *shelf, const char *label, uint64_t user_room)
{
    return set_aside(directory, shelf, label, copy_start,
                     MIN(user_room / ROOM_PER_FILE, MOST_START_BYTES));
}

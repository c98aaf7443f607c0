#include "collector/node/outbox.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/clock.h"
#include "common/files.h"

#define BUNDLE_SUFFIX ".bundle"
#define DRAFT_SUFFIX ".draft"

enum { OUTBOX_MODE = 0700, FILE_MODE = 0600, NAME_SIZE = 128, ABANDONED_SECONDS = 3600 };

/* The file name encodes every field of the entry, so that listing a full outbox needs no stat. */
static const char *name_of(const struct outbox_entry *entry, const char *suffix,
                           char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "%" PRIu64 "-%" PRIu64 "-%" PRIu64 "-%u%s", entry->queued_ns,
             entry->writer, entry->blocks, entry->stage, suffix);
    return name;
}

static bool parse_name(const char *name, struct outbox_entry *entry)
{
    char spelled[NAME_SIZE], *end;

    entry->queued_ns = strtoull(name, &end, 10);
    entry->writer = strtoull(end + (*end == '-'), &end, 10);
    entry->blocks = strtoull(end + (*end == '-'), &end, 10);
    entry->stage = (enum outbox_stage)strtoul(end + (*end == '-'), &end, 10);
    return entry->stage < OUTBOX_STAGES && entry->blocks > 0 &&
           entry->blocks <= BUNDLE_MAX_BYTES / OUTBOX_BLOCK_BYTES &&
           strcmp(name, name_of(entry, BUNDLE_SUFFIX, spelled)) == 0;
}

static void remove_if_abandoned(int directory, const char *name)
{
    struct stat status;

    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        status.st_mtime < time(NULL) - ABANDONED_SECONDS)
        unlinkat(directory, name, 0);
}

static void list_entry(struct outbox *outbox, const struct outbox_entry *entry)
{
    *LIST_ADD(&outbox->arena, &outbox->entries) = *entry;
    outbox->bytes += entry->blocks * OUTBOX_BLOCK_BYTES;
}

static int oldest_first(const void *left_item, const void *right_item)
{
    const struct outbox_entry *left = left_item, *right = right_item;

    return COMPARE(left->queued_ns, right->queued_ns);
}

/* The server trusts these bundles as root's, so no one else may add a file, sticky bit or not. */
static bool is_private(int directory)
{
    struct stat status;

    return fstat(directory, &status) == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

int outbox_open(struct outbox *outbox, const char *path, struct error *err)
{
    *outbox = (struct outbox){ .directory = open_own_directory(path, OUTBOX_MODE, err) };
    if (outbox->directory < 0)
        return -1;
    if (!is_private(outbox->directory)) {
        close(outbox->directory);
        return fail(err, "other users can write to %s; give it mode %o", path, OUTBOX_MODE);
    }

    DIR *listing = list_directory(outbox->directory);
    for (const char *name; (name = next_name(listing));) {
        struct outbox_entry entry;
        if (parse_name(name, &entry))
            list_entry(outbox, &entry);
        else if (has_suffix(name, DRAFT_SUFFIX))
            remove_if_abandoned(outbox->directory, name);
    }
    if (listing)
        closedir(listing);
    LIST_SORT(&outbox->entries, oldest_first);
    return 0;
}

void outbox_close(struct outbox *outbox)
{
    close(outbox->directory);
    arena_free(&outbox->arena);
}

/* Sets the entry's writer and size. */
static int write_entry(const struct outbox *outbox, struct outbox_entry *entry, struct bytes bundle,
                       struct error *err)
{
    char draft[NAME_SIZE], name[NAME_SIZE];
    int directory = outbox->directory, result = 0;

    entry->writer = (uint64_t)getpid();
    entry->blocks = (bundle.size + OUTBOX_BLOCK_BYTES - 1) / OUTBOX_BLOCK_BYTES;
    int fd = openat(directory, name_of(entry, DRAFT_SUFFIX, draft),
                    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
    if (fd < 0 || write_all(fd, bundle.data, bundle.size) < 0 || fsync(fd) < 0 ||
        renameat(directory, draft, directory, name_of(entry, BUNDLE_SUFFIX, name)) < 0 ||
        fsync(directory) < 0) {
        result = fail_errno(err, "cannot write to the outbox");
        unlinkat(directory, draft, 0);
    }
    if (fd >= 0)
        close(fd);
    return result;
}

int outbox_add(struct outbox *outbox, struct bytes bundle, struct error *err)
{
    struct outbox_entry entry = { .queued_ns = clock_wall_ns() };

    if (write_entry(outbox, &entry, bundle, err) < 0)
        return -1;
    list_entry(outbox, &entry);
    return 0;
}

char *outbox_read(const struct outbox *outbox, const struct outbox_entry *entry, size_t *size)
{
    char name[NAME_SIZE];

    return read_file_at(outbox->directory, name_of(entry, BUNDLE_SUFFIX, name), BUNDLE_MAX_BYTES,
                        size);
}

bool outbox_remove(struct outbox *outbox, struct outbox_entry *entry)
{
    char name[NAME_SIZE];
    bool removed = unlinkat(outbox->directory, name_of(entry, BUNDLE_SUFFIX, name), 0) == 0;

    outbox->bytes -= entry->blocks * OUTBOX_BLOCK_BYTES;
    entry->blocks = 0;
    return removed;
}

void outbox_set_aside(struct outbox *outbox, struct outbox_entry *entry, const char *shelf)
{
    char name[NAME_SIZE], marked[NAME_SIZE];

    renameat(outbox->directory, name_of(entry, BUNDLE_SUFFIX, name), outbox->directory,
             name_of(entry, DAMAGED_SUFFIX, marked));
    dumps_set_aside(outbox->directory, shelf, "bundle");
    outbox_remove(outbox, entry);
}

int outbox_replace(struct outbox *outbox, struct outbox_entry *entry, struct bytes lesser,
                   enum outbox_stage stage, struct error *err)
{
    struct outbox_entry replacement = { .queued_ns = entry->queued_ns, .stage = stage };

    if (write_entry(outbox, &replacement, lesser, err) < 0)
        return -1;
    bool was_there = outbox_remove(outbox, entry);
    *entry = replacement;
    outbox->bytes += entry->blocks * OUTBOX_BLOCK_BYTES;
    if (!was_there)
        outbox_remove(outbox, entry);
    return 0;
}

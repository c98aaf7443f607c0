/* Files and directories. Functions without a struct error return -1 and set errno. */
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/error.h"

/* As mkdir -p. The last directory gets mode if it is new, and new parents 0755, despite umask. */
int make_directories(const char *path, mode_t mode, struct error *err);

/*
 * Makes the directory if it is missing, and returns it open. Refuses one in which another user
 * could replace this user's files. In a sticky one, others can still add theirs: see is_own.
 */
int open_own_directory(const char *path, mode_t mode, struct error *err);

/* Whether a directory's entry exists and belongs to this process's user. */
bool is_own(int directory, const char *name);

/* Removes an entry of a directory and all below it. Follows no link and crosses no mount. */
int remove_tree(int parent, const char *name);

/* Lists an open directory from its start, leaving the descriptor alone. NULL on failure. */
DIR *list_directory(int directory);

/* The same for a path from there. */
DIR *list_directory_at(int directory, const char *path);

/* The next name other than "." and "..", or NULL. */
const char *next_name(DIR *listing);

bool has_suffix(const char *name, const char *suffix);

/* Closes all but stdin, stdout, stderr and these two, which may be -1. */
void close_other_descriptors(int kept, int also_kept);

int write_all(int fd, const void *data, size_t size);

/* Reads until size or the end of the file, and returns how much. */
ssize_t read_fully(int fd, void *data, size_t size);

/*
 * Returns what a file or pipe holds, with a NUL after it, for the caller to free.
 * Fails with NULL, and errno EFBIG if there is more than max_size.
 */
char *read_to_end(int fd, size_t max_size, size_t *size);

/* The same for a directory's entry, which must not be a link. */
char *read_file_at(int directory, const char *name, size_t max_size, size_t *size);

/* Fills record from a file of just that size. */
int read_record_at(int directory, const char *name, void *record, size_t size);

/*
 * Readers see the old file or the new; it is not synced to disk. Only this user may read it, and
 * the group, unless that is (gid_t)-1.
 */
int replace_file_at(int directory, const char *name, const void *data, size_t size, gid_t group);

/*
 * Where a kind of data comes from: files in a step's dump directory, the node itself, or both.
 * kinds/NAME.c defines dump_kind_NAME, and is found by its file name.
 */
#pragma once

#include "collector/dumps/dumps.h"

struct dump_kind {
    const char *suffix; /* or NULL, if it has no files */
    size_t max_bytes;
    /* Kinds are read in rising order, so a later one sees the ranks that an earlier one added. */
    int order;
    /*
     * Adds what a private, malloc'd copy of the file holds to the bundle. The user wrote the file,
     * so it validates everything. On failure, the bundle's contents are as they were.
     */
    int (*read)(struct bundle *bundle, const char *file_name, struct bytes file, struct error *err);
    /*
     * Optional. Adds what the node itself can tell, after all dumps are read and with the same
     * rights. What it cannot find out stays unknown.
     */
    void (*gather)(struct bundle *bundle, int directory, enum dumps_moment moment);
};

/* Makes one job out of other tools' output. */
#pragma once

#include "collector/import/prof.h"

enum { IMPORT_MAX_FILE_BYTES = 256 << 20, IMPORT_MAX_RESULTS = 10000 };

/* What the user knows beyond the files. Each may be UNKNOWN or NULL. */
struct import_hints {
    uint64_t start_ns;
    uint64_t ranks, nodes;
    uint64_t level;   /* of Open MPI's monitoring */
    bool swap;        /* its I lines are the program's, and its E lines the library's */
    const char *test; /* of a perftest's table, as are the next two */
    uint64_t size, threads;
    bool partial; /* keep the whole rows of a network test that was cut short */
};

#define IMPORT_NO_HINTS                                                                            \
    {                                                                                              \
        UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, .size = UNKNOWN, .threads = UNKNOWN                    \
    }

/* Our name for a test that is given as we or ucx_perftest's -t spell it, or NULL. */
const char *perftest_test_named(struct arena *arena, const char *name);

struct import_source {
    const char *name;
    uint64_t hash;
};

struct import {
    struct import_hints hints;
    struct bundle job, step;
    LIST(const char *) notices; /* for the user, once the import has succeeded */

    /* The importers' own. */
    struct prof prof;
    struct perftests *perftests;
    LIST(struct import_source) test_files;
    size_t results;
};

/* now_ns dates the job unless the hints do. The caller adds the owner to both bundles. */
void import_init(struct import *import, const struct import_hints *hints, uint64_t now_ns);
void import_free(struct import *import);

/* Reads whatever formats the file holds. After a failure, the import is only good for freeing. */
int import_file(struct import *import, const char *name, struct bytes file, struct error *err);

/* Makes job and step ready for store_load_local. */
int import_finish(struct import *import, struct error *err);

/* A step's dump directory, whose owner may have put anything there. */
#pragma once

#include "common/bundle/bundle.h"

enum {
    DUMPS_MAX_FILES = 16384,
    DUMPS_MAX_ENTRIES = 4 * DUMPS_MAX_FILES, /* dumps or not */
    DUMPS_MAX_SET_ASIDE = 16,
};

/* Ends the name of a file whose contents were refused. */
#define DAMAGED_SUFFIX ".damaged"

enum dumps_moment {
    DUMPS_FINAL, /* the step has ended */
    DUMPS_LIVE,  /* its ranks are writing: nothing in the directory is changed */
};

/*
 * Adds every dump to the bundle, and finishes it. A file that is refused or missing makes the step
 * incomplete and gives it its reason; the others still load. silence, which may be NULL, is the
 * reason if there is no dump at all, and makes the step incomplete unless it rules out MPI. Reads
 * with the caller's privileges.
 */
void dumps_read(struct bundle *bundle, int directory, enum dumps_moment moment,
                const char *silence);

/* Only adds a running step's dumps: asks the node nothing, and leaves the bundle unfinished. */
void dumps_glance(struct bundle *bundle, int directory);

/* As bundle_encode, but sheds as much of a bundle as it must (see common/bundle/shed.h). */
int dumps_encode(struct bundle *bundle, struct bytes *encoded, struct error *err);

/*
 * Moves damaged files to the directory shelf, on the same file system, with label before their
 * names. It is made if needed, and keeps DUMPS_MAX_SET_ASIDE. Returns how many moved.
 */
int dumps_set_aside(int directory, const char *shelf, const char *label);

/* The same for another user's: keeps only their starts, in a quarter of that user's room. */
int dumps_set_aside_starts(int directory, const char *shelf, const char *label, uint64_t user_room);

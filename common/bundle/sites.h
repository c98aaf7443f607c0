/* Where in the program a node's ranks spent their time in MPI. */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_SITES = 7, SECTION_SITES = SECTION(TAG_SITES) };
enum { SITE_MAX_DEPTH = 8, SITE_MAX_NAMES = 16 };

/* For a file without a build id, "build" is this prefix and a hash of its size and mtime. */
#define BUILD_OF_FILE "file-"

struct site_name {
    const char *function, *file; /* either may be NULL */
    uint32_t line;               /* or 0 */
};

/* One call instruction. */
struct site_place {
    uint64_t key;      /* site_place_key */
    const char *build; /* the object's build id in hexadecimal, or NULL if it cannot be told */
    const char *path;  /* as the rank saw it */
    uint64_t offset;   /* in the file's own addresses, as addr2line takes them */
    bool is_looked_up; /* the right file was read, so another try would find no more */
    /* Its function, and those that this was inlined into, innermost first. */
    LIST(struct site_name) names;
    uint32_t pid; /* of a rank that has the object loaded; not encoded */
    const struct bytes *unread;
};

/* The calls of one operation from one chain of callers. */
struct site_stack {
    uint64_t key; /* site_stack_key */
    uint32_t op, depth;
    uint64_t places[SITE_MAX_DEPTH]; /* their keys, innermost first */
    uint64_t ns, estimated_ns;
    LIST(uint32_t) ranks; /* in their worlds */
    const struct bytes *unread;
};

/* The place of the call that a rank has not returned from. */
struct site_stop {
    uint32_t pid, rank;
    uint64_t place;
    const struct bytes *unread;
};

struct sites_section {
    LIST(struct site_place) places; /* in the order of their keys */
    LIST(struct site_stack) stacks;
    LIST(struct site_stop) stops;
    const struct bytes *unread;
};

extern const struct data_kind data_kind_sites;

/* The same on every node, for the same instruction of the same build. */
uint64_t site_place_key(const struct site_place *place);
uint64_t site_stack_key(const struct site_stack *stack);

/* For qsort and bsearch, on places, stacks or bare keys. */
int compare_site_keys(const void *left, const void *right);

/* The place with this key, or NULL. */
struct site_place *sites_find_place(const struct sites_section *section, uint64_t key);

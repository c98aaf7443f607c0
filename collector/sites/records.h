/* A validated view of a rank's dump of call sites (common/dump/sites.h). */
#pragma once

#include "common/bundle/sites.h"
#include "common/dump/sites.h"
#include "common/error.h"

struct dumped_object {
    const struct sites_object *record;
    const char *build, *path;
};

struct dumped_stack {
    const struct sites_stack *record;
    size_t objects_before;
    uint64_t ns, sampled_ns; /* with what it inherits */
};

/* Points into the file, and needs arena_free afterwards, even on failure. */
struct site_records {
    struct arena arena;
    const struct sites_header *header;
    LIST(struct dumped_object) objects;
    LIST(struct dumped_stack) stacks;
};

int site_records_read(struct site_records *records, struct bytes file, struct error *err);

/* Among the first objects, the last that holds the call before a return address; or NULL. */
const struct dumped_object *site_records_object(const struct site_records *records, size_t objects,
                                                uint64_t return_address);

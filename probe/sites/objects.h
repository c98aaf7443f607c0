/* The program and its shared libraries, each noted once in the dump. Calls must not overlap. */
#pragma once

#include <stdbool.h>

#include "common/dump/sites.h"

struct object {
    const struct sites_object *record;
    const uint8_t *frame_index; /* its .eh_frame_hdr, or NULL */
    uint64_t identity;
    bool is_loaded;
    bool was_found; /* by objects_find, so its addresses may be remembered somewhere */
};

/* Catches up with dlopen and dlclose. Returns whether an object that was ever found has gone. */
bool objects_refresh(void);

/* The object whose code holds the address, or NULL. */
const struct object *objects_find(uint64_t address);

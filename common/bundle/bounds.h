/* The site's bounds for each user, as far as they cost a step some of its detail on this node. */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_BOUNDS = 15 };

enum user_bound {
    BOUND_RUN_DIR = 1 << 0,        /* UserRunDirSize */
    BOUND_DETAIL_PER_DAY = 1 << 1, /* UserDetailPerDay */
};

struct bounds_section {
    uint32_t passed;            /* a set of enum user_bound */
    const struct bytes *unread; /* see codec_end_added */
};

extern const struct data_kind data_kind_bounds;

/* Notes the bound, and gives the words, which must outlast the bundle, as reason and caveat. */
void bounds_note(struct bundle *bundle, enum user_bound bound, const char *words);

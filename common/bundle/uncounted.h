/* The MPI libraries of processes that ran on the node without being counted. */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_UNCOUNTED = 13 };

struct uncounted_library {
    const char *library; /* or NULL */
    uint64_t processes;
    const struct bytes *unread; /* see codec_end_added */
};

struct uncounted_section {
    LIST(struct uncounted_library) libraries;
    const struct bytes *unread;
};

extern const struct data_kind data_kind_uncounted;

void uncounted_add_process(struct bundle *bundle, const char *library);

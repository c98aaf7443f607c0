/* What a node says of its outbox. A bundle has this only while SpoolDir/lost exists. */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_OUTBOX = 16 };

struct outbox_section {
    uint64_t dropped_bundles;
    const struct bytes *unread; /* see codec_end_added */
};

extern const struct data_kind data_kind_outbox;

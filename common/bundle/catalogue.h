/*
 * A bundle describes the operations that it uses and that an older reader may not know, so that
 * such a reader can still name them and add them to the right totals.
 */
#pragma once

#include "common/bundle/codec.h"
#include "common/operations.h"

struct catalogued {
    uint32_t id;
    struct operation operation;
    const struct bytes *unread;
};

struct operation_catalogue {
    LIST(struct catalogued) entries;
};

/*
 * Codes an operation's id, which is below OPERATION_LIMIT but may be past OPERATION_COUNT, and
 * returns its description. Encoding enters it in the codec's catalogue if it has to be there.
 */
const struct operation *codec_operation(struct codec *codec, uint32_t *id);

void catalogue_code(struct codec *codec, struct operation_catalogue *catalogue);

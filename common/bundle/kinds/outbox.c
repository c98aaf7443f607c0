#include "common/bundle/outbox.h"

static void code(struct codec *codec, void *data)
{
    struct outbox_section *section = data;

    codec_count(codec, &section->dropped_bundles);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

const struct data_kind data_kind_outbox = {
    .tag = TAG_OUTBOX,
    .size = sizeof(struct outbox_section),
    .code = code,
};

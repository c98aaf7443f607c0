#include "common/bundle/bounds.h"

#include "common/bundle/bundle.h"

void bounds_note(struct bundle *bundle, enum user_bound bound, const char *words)
{
    struct bounds_section *section = bundle_data(bundle, &data_kind_bounds);

    section->passed |= bound;
    if (bundle->ranks.count && !bundle->step.reason && !bundle->step.incomplete)
        bundle->step.reason = words;
    EACH (rank, bundle->ranks)
        rank->caveat =
            rank->caveat ? arena_printf(&bundle->arena, "%s; %s", words, rank->caveat) : words;
}

static void code(struct codec *codec, void *data)
{
    struct bounds_section *section = data;

    codec_u32(codec, &section->passed);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

const struct data_kind data_kind_bounds = {
    .tag = TAG_BOUNDS,
    .size = sizeof(struct bounds_section),
    .code = code,
};

#include "common/bundle/catalogue.h"

static const struct operation *find(const struct operation_catalogue *catalogue, uint32_t id)
{
    EACH (entry, catalogue->entries)
        if (entry->id == id)
            return &entry->operation;
    return NULL;
}

const struct operation *codec_operation(struct codec *codec, uint32_t *id)
{
    codec_below(codec, id, OPERATION_LIMIT);
    if (*id >= OPERATION_COUNT) {
        const struct operation *newer = find(codec->catalogue, *id);
        codec_require(codec, newer != NULL, "an operation is unknown and not described");
        return newer;
    }
    if (!codec->decoding && *id >= OPERATIONS_IN_FORMAT_1 && !find(codec->catalogue, *id))
        *LIST_ADD(codec->arena, &codec->catalogue->entries) =
            (struct catalogued){ .id = *id, .operation = operations[*id] };
    return &operations[*id];
}

/* A class or pattern that only a later release has is read as none. */
static void code_entry(struct codec *codec, struct catalogued *entry)
{
    struct operation *operation = &entry->operation;
    uint32_t class = operation->class, pattern = operation->pattern;

    codec_below(codec, &entry->id, OPERATION_LIMIT);
    codec_text(codec, &operation->name);
    codec_require(codec, operation->name != NULL, "an operation has no name");
    codec_u32(codec, &class);
    codec_u32(codec, &pattern);
    codec_bool(codec, &operation->synchronising);
    codec_end_added(codec, codec_begin_added(codec), &entry->unread);
    operation->class = class <= CLASS_IO ? class : CLASS_OTHER;
    operation->pattern = pattern <= PATTERN_A2A ? pattern : PATTERN_NONE;
}

void catalogue_code(struct codec *codec, struct operation_catalogue *catalogue)
{
    codec_list(codec, &catalogue->entries);
    codec_require(codec, catalogue->entries.count <= OPERATION_LIMIT, "too many operations");
    EACH (entry, catalogue->entries)
        code_entry(codec, entry);
}

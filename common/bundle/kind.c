#include "common/bundle/bundle.h"

#define ENTRY(name) extern const struct data_kind data_kind_##name;
#include "common/bundle/kinds.def"
#undef ENTRY

const struct data_kind *const data_kinds[] = {
#define ENTRY(name) &data_kind_##name,
#include "common/bundle/kinds.def"
#undef ENTRY
    NULL,
};

void *bundle_data(struct bundle *bundle, const struct data_kind *kind)
{
    if (!bundle->data[kind->tag])
        bundle->data[kind->tag] = arena_alloc(&bundle->arena, 1, kind->size);
    return bundle->data[kind->tag];
}

const void *bundle_find(const struct bundle *bundle, const struct data_kind *kind)
{
    const unsigned char *data = bundle->data[kind->tag];

    for (size_t i = 0; data && i < kind->size; i++)
        if (data[i])
            return data;
    return NULL;
}

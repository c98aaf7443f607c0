/*
 * Checksums would stop nearly every mutation of a real bundle. So the input is a list of edits to
 * a valid bundle's unpacked sections, which are packed again and loaded. It is also tried as it is.
 */
#include <string.h>

#include "common/bundle/frames.h"
#include "tests/support/synthetic.h"

enum { SECTIONS = 8, SECTION_BYTES = 4096 };

struct edit {
    uint8_t section, offset_high, offset_low, value;
};

struct section {
    uint8_t bytes[SECTION_BYTES];
    size_t size;
};

static void unpack(const struct frames *frames, struct section *sections)
{
    for (size_t i = 0; i < frames->count; i++) {
        struct section *section = &sections[frames->sections[i].tag];
        void *plain = frame_unpack(frames->sections[i].frame, &section->size);
        memcpy(section->bytes, plain, section->size);
        free(plain);
    }
}

/* An offset past the end appends. */
static void apply(const struct edit *edit, struct section *sections)
{
    struct section *section = &sections[edit->section % SECTIONS];
    size_t offset = (size_t)(edit->offset_high << 8 | edit->offset_low);

    if (offset >= section->size && section->size < SECTION_BYTES)
        section->bytes[section->size++] = edit->value;
    else
        section->bytes[offset % section->size] = edit->value;
}

static struct bytes edited_bundle(struct bundle *bundle, const uint8_t *edits, size_t size)
{
    struct section sections[SECTIONS] = { 0 };
    struct frames frames;
    struct bytes encoded;
    struct error err;

    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 2, .ranks_per_node = 2 }, 0, bundle);
    if (bundle_encode(bundle, &encoded, &err) != 0 || frames_split(encoded, &frames, &err) != 0)
        abort();
    unpack(&frames, sections);
    for (size_t i = 0; i + sizeof(struct edit) <= size; i += sizeof(struct edit))
        apply((const struct edit *)(edits + i), sections);
    frames.count = 0;
    for (uint32_t tag = 0; tag < SECTIONS; tag++) {
        struct bytes plain = { sections[tag].bytes, sections[tag].size };
        if (plain.size > 0)
            frames.sections[frames.count++] =
                (struct packed_section){ tag, frame_pack(&bundle->arena, plain) };
    }
    if (frames_join(&bundle->arena, &frames, &encoded, &err) != 0)
        abort();
    return encoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct store *store;
    struct bundle edited;
    struct error err;

    if (!store)
        store = store_open(":memory:", STORE_WRITE, 0, &err);
    /* A bundle that could only be tried later would block its node's outbox. */
    if (store_begin(store, &err) != 0 ||
        store_load(store, (struct bytes){ data, size }, &err) == LOAD_TRY_LATER ||
        store_load(store, edited_bundle(&edited, data, size), &err) == LOAD_TRY_LATER)
        abort();
    store_rollback(store);
    bundle_free(&edited);
    return 0;
}

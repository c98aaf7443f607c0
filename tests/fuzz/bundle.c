/*
 * Checksums would stop nearly every mutation of a real bundle. So the input is a list of edits to
 * a valid bundle's unpacked sections, which are packed again and loaded. It is also tried as it is.
 */
#include <string.h>
#include <zstd.h>

#include "tests/support/synthetic.h"

enum { HEADER_BYTES = 8, SECTIONS = 6, SECTION_BYTES = 4096 };

struct edit {
    uint8_t section, offset_high, offset_low, value;
};

struct section {
    uint8_t bytes[SECTION_BYTES];
    size_t size;
};

static void unpack(struct bytes encoded, struct section *sections)
{
    const char *frame = (const char *)encoded.data + HEADER_BYTES;
    const char *end = (const char *)encoded.data + encoded.size;

    for (int i = 0; i < SECTIONS; i++) {
        size_t size = ZSTD_findFrameCompressedSize(frame, (size_t)(end - frame));
        sections[i].size = ZSTD_decompress(sections[i].bytes, SECTION_BYTES, frame, size);
        frame += size;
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

static struct bytes edited_bundle(const uint8_t *edits, size_t size)
{
    static char packed[2 * SECTIONS * SECTION_BYTES];
    struct section sections[SECTIONS];
    struct bundle bundle;
    struct bytes encoded;
    struct error err;
    size_t length = HEADER_BYTES;

    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 2, .ranks_per_node = 2 }, 0, &bundle);
    if (bundle_encode(&bundle, &encoded, &err) != 0)
        abort();
    memcpy(packed, encoded.data, HEADER_BYTES);
    unpack(encoded, sections);
    bundle_free(&bundle);
    for (size_t i = 0; i + sizeof(struct edit) <= size; i += sizeof(struct edit))
        apply((const struct edit *)(edits + i), sections);
    for (int i = 0; i < SECTIONS; i++)
        length += ZSTD_compress(packed + length, sizeof packed - length, sections[i].bytes,
                                sections[i].size, 1);
    return (struct bytes){ packed, length };
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct store *store;
    struct error err;

    if (!store)
        store = store_open(":memory:", STORE_WRITE, 0, &err);
    /* A bundle that could only be tried later would block its node's outbox. */
    if (store_begin(store, &err) != 0 ||
        store_load(store, (struct bytes){ data, size }, &err) == LOAD_TRY_LATER ||
        store_load(store, edited_bundle(data, size), &err) == LOAD_TRY_LATER)
        abort();
    store_rollback(store);
    return 0;
}

/* Turns a bundle's sections and kinds of data into frames, and back. */
#include <string.h>
#include <sys/param.h>

#include "common/bundle/frames.h"
#include "common/bundle/sections.h"

struct encoding {
    struct arena scratch;
    struct operation_catalogue catalogue;
    struct frames frames;
    const char *fault;
};

static struct codec encoder(struct encoding *encoding)
{
    return (struct codec){ .arena = &encoding->scratch,
                           .has_additions = true,
                           .catalogue = &encoding->catalogue };
}

static void add_frame(struct encoding *encoding, struct packed_section section)
{
    if (encoding->frames.count == BUNDLE_MAX_SECTIONS)
        encoding->fault = "it has too many sections";
    else
        encoding->frames.sections[encoding->frames.count++] = section;
}

static void add_section(struct encoding *encoding, uint32_t tag, const struct codec *codec)
{
    struct bytes plain = { codec->bytes, codec->position };

    if (codec->fault)
        encoding->fault = codec->fault;
    if (!encoding->fault)
        add_frame(encoding, (struct packed_section){ tag, frame_pack(&encoding->scratch, plain) });
}

static void encode_sections(struct encoding *encoding, struct bundle *bundle)
{
    size_t own = bundle->kind == BUNDLE_JOB ? 1 : OWN_SECTIONS;
    struct codec codec;

    EACH (entry, bundle->catalogue.entries)
        *LIST_ADD(&encoding->scratch, &encoding->catalogue.entries) = *entry;
    for (size_t i = 0; i < own; i++) {
        codec = encoder(encoding);
        own_sections[i].code(&codec, bundle);
        add_section(encoding, own_sections[i].tag, &codec);
    }
    for (const struct data_kind *const *kind = data_kinds; *kind; kind++) {
        if (!bundle_find(bundle, *kind))
            continue;
        codec = encoder(encoding);
        (*kind)->code(&codec, bundle_data(bundle, *kind));
        add_section(encoding, (*kind)->tag, &codec);
    }
    if (encoding->catalogue.entries.count > 0) {
        codec = encoder(encoding);
        catalogue_code(&codec, &encoding->catalogue);
        add_section(encoding, TAG_CATALOGUE, &codec);
    }
    EACH (section, bundle->unread)
        add_frame(encoding, *section);
}

/* Only the decoder checks every rule and memory limit, so what was encoded is decoded once. */
static int check_decodes(struct bytes encoded, struct error *err)
{
    struct bundle decoded;
    int status = bundle_decode(&decoded, encoded, SECTION_ALL, err);

    bundle_free(&decoded);
    return status;
}

int bundle_encode(struct bundle *bundle, struct bytes *encoded, struct error *err)
{
    struct encoding encoding = { 0 };

    encode_sections(&encoding, bundle);
    int status = encoding.fault ? fail(err, "cannot make a bundle: %s", encoding.fault)
                                : frames_join(&bundle->arena, &encoding.frames, encoded, err);
    arena_free(&encoding.scratch);
    return status ? status : check_decodes(*encoded, err);
}

struct decoding {
    struct bundle *bundle;
    struct frames frames;
    unsigned wanted;
    struct codec codec;
};

/* Sets up the codec, if the section is wanted and there, and nothing has failed. */
static bool open_section(struct decoding *decoding, uint32_t tag)
{
    const struct packed_section *section = frames_find(&decoding->frames, tag);
    struct codec *codec = &decoding->codec;

    if (!section || !(decoding->wanted & SECTION(tag)) || codec->fault)
        return false;
    codec->position = 0;
    codec->bytes = frame_unpack(section->frame, &codec->size);
    codec_require(codec, codec->bytes != NULL, "a section fails its checksum");
    return !codec->fault;
}

static void close_section(struct codec *codec)
{
    codec_require(codec, codec->position == codec->size, "a section has bytes left over");
    free(codec->bytes);
}

static void decode_sections(struct decoding *decoding)
{
    struct bundle *bundle = decoding->bundle;
    struct codec *codec = &decoding->codec;

    codec_require(codec, frames_find(&decoding->frames, TAG_FACTS) != NULL, "it has no facts");
    if (open_section(decoding, TAG_CATALOGUE)) {
        catalogue_code(codec, &bundle->catalogue);
        close_section(codec);
    }
    for (size_t i = 0; i < OWN_SECTIONS; i++) {
        if (open_section(decoding, own_sections[i].tag)) {
            own_sections[i].code(codec, bundle);
            close_section(codec);
        }
    }
    for (const struct data_kind *const *kind = data_kinds; *kind; kind++) {
        if (open_section(decoding, (*kind)->tag)) {
            (*kind)->code(codec, bundle_data(bundle, *kind));
            close_section(codec);
        }
    }
}

static bool is_known(uint32_t tag)
{
    for (size_t i = 0; i < OWN_SECTIONS; i++)
        if (own_sections[i].tag == tag)
            return true;
    for (const struct data_kind *const *kind = data_kinds; *kind; kind++)
        if ((*kind)->tag == tag)
            return true;
    return tag == TAG_CATALOGUE;
}

static void keep_unknown_sections(struct bundle *bundle, const struct frames *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        struct packed_section kept = frames->sections[i];
        if (is_known(kept.tag))
            continue;
        void *copy = arena_alloc(&bundle->arena, kept.frame.size, 1);
        kept.frame.data = memcpy(copy, kept.frame.data, kept.frame.size);
        *LIST_ADD(&bundle->arena, &bundle->unread) = kept;
    }
}

static unsigned with_needed_sections(unsigned sections)
{
    return sections | SECTION(TAG_CATALOGUE) | (sections & SECTION_PEERS ? SECTION_RANKS : 0);
}

size_t bundle_memory(struct bytes encoded, unsigned sections)
{
    /* A number that takes one byte in a section takes eight in memory, and lists add to that. */
    enum { MOST_GROWTH = 12 };
    struct frames frames;
    struct error ignored;
    size_t all = 0, largest = 0;

    if (frames_split(encoded, &frames, &ignored) != 0)
        return encoded.size;
    for (size_t i = 0; i < frames.count; i++) {
        const struct packed_section *section = &frames.sections[i];
        if (section->tag < TAG_LIMIT && (with_needed_sections(sections) & SECTION(section->tag))) {
            all += frame_unpacked_size(section->frame);
            largest = MAX(largest, frame_unpacked_size(section->frame));
        }
    }
    return encoded.size + largest + MIN(MOST_GROWTH * all, CODEC_MAX_MEMORY);
}

int bundle_decode(struct bundle *bundle, struct bytes encoded, unsigned sections, struct error *err)
{
    struct decoding decoding = { .bundle = bundle, .wanted = with_needed_sections(sections) };

    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    if (frames_split(encoded, &decoding.frames, err) != 0)
        return -1;
    decoding.codec = (struct codec){ .decoding = true,
                                     .arena = &bundle->arena,
                                     .has_additions = decoding.frames.version > 1,
                                     .catalogue = &bundle->catalogue };
    decode_sections(&decoding);
    if (decoding.codec.fault)
        return fail(err, "damaged bundle: %s", decoding.codec.fault);
    if (sections == SECTION_ALL)
        keep_unknown_sections(bundle, &decoding.frames);
    return 0;
}

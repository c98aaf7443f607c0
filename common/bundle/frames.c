#include "common/bundle/frames.h"

#include <pthread.h>
#include <string.h>
#include <zstd.h>

static const char MAGIC[] = "mpiacct";

enum {
    VERSION_OFFSET = sizeof MAGIC - 1,
    HEADER_BYTES = sizeof MAGIC,
    COMPRESSION_LEVEL = 3,
    FORMAT_1_SECTIONS = 6,
    MAX_LIST_BYTES = 16 * BUNDLE_MAX_SECTIONS,
};

struct bytes frame_pack(struct arena *arena, struct bytes plain)
{
    size_t capacity = ZSTD_compressBound(plain.size);
    void *frame = arena_alloc(arena, capacity, 1);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();

    if (!zstd)
        return (struct bytes){ 0 };
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(zstd, frame, capacity, plain.data, plain.size);
    ZSTD_freeCCtx(zstd);
    return ZSTD_isError(size) ? (struct bytes){ 0 } : (struct bytes){ frame, size };
}

size_t frame_unpacked_size(struct bytes frame)
{
    return ZSTD_getFrameContentSize(frame.data, frame.size);
}

static pthread_key_t context_key;

static void free_context(void *context)
{
    ZSTD_freeDCtx(context);
}

static void make_context_key(void)
{
    if (pthread_key_create(&context_key, free_context) != 0)
        abort();
}

/* Each thread keeps one, since making it takes longer than unpacking a small frame. */
static ZSTD_DCtx *unpacking_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, make_context_key);
    if (!pthread_getspecific(context_key))
        pthread_setspecific(context_key, ZSTD_createDCtx());
    return pthread_getspecific(context_key);
}

void *frame_unpack(struct bytes frame, size_t *size)
{
    *size = frame_unpacked_size(frame);
    void *plain = malloc(*size + 1);
    ZSTD_DCtx *context = unpacking_context();

    if (plain && context &&
        ZSTD_decompressDCtx(context, plain, *size, frame.data, frame.size) == *size)
        return plain;
    free(plain);
    return NULL;
}

const struct packed_section *frames_find(const struct frames *frames, uint32_t tag)
{
    for (size_t i = 0; i < frames->count; i++)
        if (frames->sections[i].tag == tag)
            return &frames->sections[i];
    return NULL;
}

static char *append(char *end, struct bytes bytes)
{
    return (char *)memcpy(end, bytes.data, bytes.size) + bytes.size;
}

int frames_join(struct arena *arena, const struct frames *frames, struct bytes *encoded,
                struct error *err)
{
    struct codec list = { .arena = arena };
    size_t size = HEADER_BYTES;

    for (size_t i = 0; i < frames->count; i++) {
        const struct packed_section *section = &frames->sections[i];
        if (!section->frame.data)
            return fail(err, "cannot compress the bundle: out of memory");
        codec_u64(&list, &(uint64_t){ section->tag });
        codec_u64(&list, &(uint64_t){ section->frame.size });
        size += section->frame.size;
    }
    struct bytes first = frame_pack(arena, (struct bytes){ list.bytes, list.position });
    if (!first.data)
        return fail(err, "cannot compress the bundle: out of memory");
    size += first.size;
    if (size > BUNDLE_MAX_BYTES)
        return fail(err, "the bundle is larger than %d MiB", BUNDLE_MAX_BYTES >> 20);

    char *bytes = memcpy(arena_alloc(arena, size, 1), MAGIC, sizeof MAGIC);
    bytes[VERSION_OFFSET] = BUNDLE_VERSION;
    char *end = append(bytes + HEADER_BYTES, first);
    for (size_t i = 0; i < frames->count; i++)
        end = append(end, frames->sections[i].frame);
    *encoded = (struct bytes){ bytes, size };
    return 0;
}

int bundle_version(struct bytes encoded)
{
    if (encoded.size < HEADER_BYTES || memcmp(encoded.data, MAGIC, VERSION_OFFSET) != 0)
        return 0;
    return ((const unsigned char *)encoded.data)[VERSION_OFFSET];
}

bool bundle_is_newer(struct bytes encoded)
{
    return bundle_version(encoded) > BUNDLE_VERSION;
}

static int check_header(struct bytes encoded, struct error *err)
{
    if (encoded.size > BUNDLE_MAX_BYTES)
        return fail(err, "the bundle is larger than %d MiB", BUNDLE_MAX_BYTES >> 20);
    if (bundle_version(encoded) == 0)
        return fail(err, "not an mpiacct bundle");
    if (bundle_is_newer(encoded))
        return fail(err, "the bundle has format %d, " BUNDLE_TOO_NEW " %d; upgrade mpiacct",
                    bundle_version(encoded), BUNDLE_VERSION);
    return 0;
}

/* Takes the next frame off the rest, and its unpacked size off the allowance. */
static int take_frame(struct bytes *rest, size_t *allowance, struct bytes *frame, struct error *err)
{
    *frame = (struct bytes){ rest->data, ZSTD_findFrameCompressedSize(rest->data, rest->size) };
    if (ZSTD_isError(frame->size))
        return fail(err, "damaged bundle: it is cut short");
    unsigned long long size = ZSTD_getFrameContentSize(frame->data, frame->size);
    if (size > *allowance)
        return fail(err, "the bundle unpacks to more than %d MiB", BUNDLE_MAX_UNPACKED >> 20);
    *allowance -= size;
    *rest = (struct bytes){ (const char *)rest->data + frame->size, rest->size - frame->size };
    return 0;
}

/* Sets the tags and the frames' sizes. */
static int read_list(struct bytes frame, struct frames *frames, struct error *err)
{
    struct codec list = { .decoding = true };

    if (ZSTD_getFrameContentSize(frame.data, frame.size) <= MAX_LIST_BYTES)
        list.bytes = frame_unpack(frame, &list.size);
    codec_require(&list, list.bytes != NULL, "its list of sections fails its checksum");
    while (!list.fault && list.position < list.size) {
        uint32_t tag = 0, size = 0;
        codec_u32(&list, &tag);
        codec_u32(&list, &size);
        codec_require(&list, !frames_find(frames, tag), "a section comes twice");
        codec_require(&list, frames->count < BUNDLE_MAX_SECTIONS, "it has too many sections");
        if (!list.fault)
            frames->sections[frames->count++] = (struct packed_section){ tag, { NULL, size } };
    }
    free(list.bytes);
    return list.fault ? fail(err, "damaged bundle: %s", list.fault) : 0;
}

int frames_split(struct bytes encoded, struct frames *frames, struct error *err)
{
    size_t allowance = BUNDLE_MAX_UNPACKED;
    struct bytes frame;

    frames->version = bundle_version(encoded);
    frames->count = 0;
    if (check_header(encoded, err) != 0)
        return -1;
    struct bytes rest = { (const char *)encoded.data + HEADER_BYTES, encoded.size - HEADER_BYTES };
    if (frames->version == 1) {
        for (uint32_t tag = 0; tag < FORMAT_1_SECTIONS; tag++)
            frames->sections[frames->count++].tag = tag;
    } else if (take_frame(&rest, &allowance, &frame, err) != 0 ||
               read_list(frame, frames, err) != 0) {
        return -1;
    }
    for (size_t i = 0; i < frames->count; i++) {
        if (take_frame(&rest, &allowance, &frame, err) != 0)
            return -1;
        if (frames->version > 1 && frame.size != frames->sections[i].frame.size)
            return fail(err, "damaged bundle: a section does not have its length");
        frames->sections[i].frame = frame;
    }
    return rest.size == 0 ? 0 : fail(err, "damaged bundle: it has bytes left over");
}

#include "common/bundle/codec.h"

#include <math.h>
#include <string.h>

#include "common/bundle/varint.h"

void codec_require(struct codec *codec, bool condition, const char *fault)
{
    if (!condition && !codec->fault)
        codec->fault = fault;
}

static void reserve(struct codec *codec, size_t more)
{
    if (codec->size - codec->position >= more)
        return;
    codec->size = 2 * (codec->position + more);
    unsigned char *larger = arena_alloc(codec->arena, codec->size, 1);
    codec->bytes = codec->position ? memcpy(larger, codec->bytes, codec->position) : larger;
}

static void write_number(struct codec *codec, uint64_t number)
{
    reserve(codec, MAX_NUMBER_BYTES);
    for (; number >= MORE; number >>= DIGIT_BITS)
        codec->bytes[codec->position++] = (unsigned char)(number | MORE);
    codec->bytes[codec->position++] = (unsigned char)number;
}

static inline uint64_t read_number(struct codec *codec)
{
    size_t position = codec->position;
    uint64_t number;
    const bool is_whole = varint_read(codec->bytes, codec->size, &position, &number);

    codec->position = position;
    codec_require(codec, is_whole, VARINT_FAULT);
    return is_whole ? number : 0;
}

static bool writer_lacked_field(const struct codec *codec)
{
    return codec->decoding && codec->in_additions && codec->position == codec->size;
}

/* Returns the number written or read, which is 0 after a fault in decoding. */
static inline uint64_t code(struct codec *codec, uint64_t number)
{
    if (codec->decoding)
        return codec->fault || writer_lacked_field(codec) ? 0 : read_number(codec);
    write_number(codec, number);
    return number;
}

void codec_u64(struct codec *codec, uint64_t *value)
{
    *value = code(codec, *value);
}

/* One more than the value is stored, so that UNKNOWN is a single zero byte. */
void codec_count(struct codec *codec, uint64_t *value)
{
    *value = code(codec, *value + 1) - 1;
    codec_require(codec, *value <= COUNT_MAX || *value == UNKNOWN, "a counter is too large");
}

static void code_limited(struct codec *codec, uint32_t *value, uint64_t limit)
{
    uint64_t number = code(codec, *value);

    codec_require(codec, number < limit, "a value is out of range");
    if (codec->decoding)
        *value = number < limit ? (uint32_t)number : 0;
}

void codec_u32(struct codec *codec, uint32_t *value)
{
    code_limited(codec, value, (uint64_t)UINT32_MAX + 1);
}

void codec_below(struct codec *codec, uint32_t *value, uint32_t limit)
{
    code_limited(codec, value, limit);
}

void codec_bool(struct codec *codec, bool *value)
{
    uint32_t number = *value;

    code_limited(codec, &number, 2);
    *value = number;
}

/* With its bytes reversed, a round number's trailing zeros take no room. */
void codec_real(struct codec *codec, double *value)
{
    uint64_t bits;

    if (writer_lacked_field(codec)) {
        *value = NAN;
        return;
    }
    memcpy(&bits, value, sizeof bits);
    bits = __builtin_bswap64(code(codec, __builtin_bswap64(bits)));
    memcpy(value, &bits, sizeof bits);
    codec_require(codec, !isinf(*value), "a figure is infinite");
}

/* Every item takes at least a byte, which bounds a count before any memory is spent on it. */
static bool fits(struct codec *codec, uint64_t count, size_t item_size)
{
    codec_require(codec, count <= codec->size - codec->position, "a list or text is cut short");
    codec_require(codec, codec->arena->allocated + count * item_size <= CODEC_MAX_MEMORY,
                  "it would take more than 256 MiB of memory");
    return !codec->fault;
}

void codec_text(struct codec *codec, const char **text)
{
    uint64_t length = !codec->decoding && *text ? strlen(*text) : UNKNOWN;

    codec_count(codec, &length);
    codec_require(codec, length == UNKNOWN || length <= CODEC_MAX_TEXT, "a text is over 1 MiB");
    if (codec->decoding)
        *text = NULL;
    if (length == UNKNOWN || (codec->decoding && !fits(codec, length, 1)))
        return;
    if (codec->decoding) {
        *text = arena_text(codec->arena, (const char *)codec->bytes + codec->position, length);
    } else {
        reserve(codec, length + 1);
        memcpy(codec->bytes + codec->position, *text, length + 1);
    }
    codec->position += length;
}

void *codec_items(struct codec *codec, void *items, size_t *count, size_t *capacity,
                  size_t item_size)
{
    uint64_t length = code(codec, *count);

    if (!codec->decoding)
        return items;
    *capacity = *count = fits(codec, length, item_size) ? length : 0;
    return *count ? arena_alloc(codec->arena, *count, item_size) : NULL;
}

/* Added fields follow their length in bytes. While decoding them, codec->size marks their end. */
struct codec_added codec_begin_added(struct codec *codec)
{
    struct codec_added added = { codec->decoding ? codec->size : codec->position,
                                 codec->in_additions };

    if (codec->decoding) {
        uint64_t length = codec->has_additions ? code(codec, 0) : 0;
        codec->size = codec->position + (fits(codec, length, 1) ? length : 0);
    }
    codec->in_additions = true;
    return added;
}

static void keep_unread(struct codec *codec, const struct bytes **unread)
{
    size_t size = codec->size - codec->position;

    *unread = NULL;
    if (size == 0 || !fits(codec, size, 1))
        return;
    struct bytes *kept = arena_alloc(codec->arena, 1, sizeof *kept + size);
    *kept = (struct bytes){ memcpy(kept + 1, codec->bytes + codec->position, size), size };
    *unread = kept;
    codec->position = codec->size;
}

static void insert_length(struct codec *codec, size_t start)
{
    size_t length = codec->position - start;
    unsigned char digits[MAX_NUMBER_BYTES];

    write_number(codec, length);
    size_t count = codec->position - start - length;
    memcpy(digits, codec->bytes + start + length, count);
    memmove(codec->bytes + start + count, codec->bytes + start, length);
    memcpy(codec->bytes + start, digits, count);
}

void codec_end_added(struct codec *codec, struct codec_added added, const struct bytes **unread)
{
    codec->in_additions = added.was_in_additions;
    if (codec->decoding) {
        keep_unread(codec, unread);
        codec->size = added.boundary;
        return;
    }
    if (!codec->has_additions) {
        codec->position = added.boundary;
        return;
    }
    if (*unread) {
        reserve(codec, (*unread)->size);
        memcpy(codec->bytes + codec->position, (*unread)->data, (*unread)->size);
        codec->position += (*unread)->size;
    }
    insert_length(codec, added.boundary);
}

/*
 * The encoding of a bundle's sections. One function per record serves both directions: each call
 * below writes the value when encoding and fills it when decoding. After the first fault, calls
 * do nothing and decoded lists are empty, so callers need not check.
 */
#pragma once

#include <stdbool.h>

#include "common/arena.h"
#include "common/bundle/count.h"

struct bytes {
    const void *data;
    size_t size;
};

/* Decoding stops before the arena would pass this. */
enum { CODEC_MAX_MEMORY = 256 << 20, CODEC_MAX_TEXT = 1 << 20 };

/* To encode, set only the arena: the result is the first "position" of the bytes. */
struct codec {
    bool decoding;
    struct arena *arena;
    unsigned char *bytes;
    size_t size, position;
    const char *fault;
    bool has_additions;                    /* records have added fields: from bundle format 2 on */
    bool in_additions;                     /* between codec_begin_added and codec_end_added */
    struct operation_catalogue *catalogue; /* see catalogue.h */
};

void codec_u64(struct codec *codec, uint64_t *value);
/* At most COUNT_MAX, or UNKNOWN. */
void codec_count(struct codec *codec, uint64_t *value);
void codec_u32(struct codec *codec, uint32_t *value);
/* Less than limit. */
void codec_below(struct codec *codec, uint32_t *value, uint32_t limit);
void codec_bool(struct codec *codec, bool *value);
/* Finite, or NaN for unknown. */
void codec_real(struct codec *codec, double *value);
/* May be NULL. Decoded text is valid UTF-8. */
void codec_text(struct codec *codec, const char **text);

/*
 * Fields that a record gained after its first release stand between these two, the newest last.
 * Those that the writer did not have are decoded as UNKNOWN (codec_count), NaN, NULL, an empty
 * list, false or 0. Those that this release does not know are kept in *unread, which the record
 * holds, and are encoded again. The items of a list among them need their own pair to grow.
 */
struct codec_added {
    size_t boundary;
    bool was_in_additions;
};

struct codec_added codec_begin_added(struct codec *codec);
void codec_end_added(struct codec *codec, struct codec_added added, const struct bytes **unread);

/* Records fault unless the condition holds. */
void codec_require(struct codec *codec, bool condition, const char *fault);

/* Codes the length of a LIST, and makes room for its items; the caller then codes each one. */
#define codec_list(codec, list)                                                                    \
    ((list)->items = codec_items(codec, (list)->items, &(list)->count, &(list)->capacity,          \
                                 sizeof *(list)->items))

void *codec_items(struct codec *codec, void *items, size_t *count, size_t *capacity,
                  size_t item_size);

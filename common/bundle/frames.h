/*
 * A bundle's bytes: the magic, the version, and then zstd frames with checksums. The first frame
 * lists the tag and length of each other one. Format 1 had no such list, but always tags 0 to 5.
 */
#pragma once

#include "common/bundle/bundle.h"

enum { BUNDLE_MAX_SECTIONS = 256 };

struct frames {
    int version;
    size_t count;
    struct packed_section sections[BUNDLE_MAX_SECTIONS];
};

/* The frames point into encoded. Checks the limits on size, and that no tag comes twice. */
int frames_split(struct bytes encoded, struct frames *frames, struct error *err);

/* Writes the current format. The result lives in the arena. */
int frames_join(struct arena *arena, const struct frames *frames, struct bytes *encoded,
                struct error *err);

/* NULL if there is no such section. */
const struct packed_section *frames_find(const struct frames *frames, uint32_t tag);

/* The frame lives in the arena. Its data is NULL if memory ran out, which frames_join reports. */
struct bytes frame_pack(struct arena *arena, struct bytes plain);

/* These two take a frame that frames_split gave. */
size_t frame_unpacked_size(struct bytes frame);

/* Returns bytes to free, or NULL if it is damaged. */
void *frame_unpack(struct bytes frame, size_t *size);

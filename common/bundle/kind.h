/*
 * A kind of data that a bundle can hold beside its ranks. kinds/NAME.c defines data_kind_NAME, and
 * is found by its file name. collector/dumps/kinds/ fills it, and store/kinds/ makes rows of it.
 */
#pragma once

#include "common/bundle/codec.h"

/* A tag names a section for ever. 0 to 3, and 6, belong to the bundle itself. */
enum { TAG_LIMIT = 31 };

/* The bit that asks bundle_decode for a section. */
#define SECTION(tag) (1 << (tag))

struct bundle;

struct data_kind {
    uint32_t tag; /* below TAG_LIMIT */
    size_t size;  /* of its struct, which is all zeros while there is no data */
    void (*code)(struct codec *codec, void *data);
    /* Optional. Merges what the node's dumps added, once the ranks have their final worlds. */
    void (*merge)(struct bundle *bundle, void *data);
    /* Optional. Drops what a full outbox or an oversized bundle can lose; every total stays. */
    void (*drop_detail)(void *data);
};

/* Ends with NULL. */
extern const struct data_kind *const data_kinds[];

/* The bundle's struct for that kind, which is made at the first call. */
void *bundle_data(struct bundle *bundle, const struct data_kind *kind);

/* The same, or NULL if the bundle has no such data. */
const void *bundle_find(const struct bundle *bundle, const struct data_kind *kind);

/* The selected jobs' places, with the best names that can be had. Statuses are as in call.h. */
#pragma once

#include "collector/sites/names.h"
#include "report/call/call.h"

/* The queries write a place's key as this many hexadecimal digits. */
enum { KEY_DIGITS = 16 };

struct places {
    struct sites_section known;
    LIST(bool) is_callers; /* for each: whether its job is that of the user who runs mpiacct */
    bool *is_wanted;
    struct place_list unnamed;
};

/* A function on the stack, which may have been inlined. */
struct frame {
    const struct site_place *place;
    struct site_name name;
};

/* Reads the bundles that witnesses lists, as sites/places.sql takes them; all, if it is NULL. */
int places_load(struct call *call, const char *witnesses, struct places *places);

/* The place of the key that text begins with, or NULL. */
struct site_place *places_find(const struct places *places, const char *text);

/*
 * For what no node has named: want the places, the weightiest first, and then look them up. Files
 * are read only for the user's own jobs, or if the user offers one with --object.
 */
void places_want(struct call *call, struct places *places, const char *text);
void places_look_up(struct call *call, struct places *places);

/* Fills frames from a text of keys, leaving out MPI's own at the start. Returns how many. */
size_t places_frames(const struct places *places, const char *keys, struct frame *frames,
                     size_t most);

/* The function, or else "object+0x1f3". */
const char *frame_function(struct arena *arena, const struct frame *frame);

/* "halo.c:42", or else as frame_function. */
const char *frame_label(struct arena *arena, const struct frame *frame);

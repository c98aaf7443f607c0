/* The sections that are the bundle's own; kind.h has the others. */
#pragma once

#include "common/bundle/bundle.h"

struct own_section {
    uint32_t tag;
    void (*code)(struct codec *codec, struct bundle *bundle);
};

/* In the order of decoding. */
enum { OWN_SECTIONS = 4 };
extern const struct own_section own_sections[OWN_SECTIONS];

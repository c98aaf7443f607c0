/* A made-up dump of call sites. */
#pragma once

#include "common/bundle/traffic.h"
#include "common/dump/sites.h"

struct made_sites {
    struct sites_header header;
    char records[SITES_MAX_BYTES - sizeof(struct sites_header)];
};

void made_sites_begin(struct made_sites *dump, const struct rank_record *rank);

/* An object of 1 MiB at base, whose build id is one byte. */
struct sites_object *made_sites_object(struct made_sites *dump, uint64_t base, uint8_t build_id,
                                       const char *path);

struct sites_stack *made_sites_stack(struct made_sites *dump, uint32_t op, const uint64_t *frames,
                                     uint32_t depth, uint64_t ns);

/* What UCX's registration caches held in a node's processes. */
#pragma once

#include "common/bundle/codec.h"

struct rcache_process {
    uint32_t pid;
};

struct rcache_section {
    LIST(struct rcache_process) processes;
};

void rcache_section_code(struct codec *codec, struct rcache_section *section);
void rcache_section_drop_detail(struct rcache_section *section);

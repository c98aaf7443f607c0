/* Results of network tests. */
#pragma once

#include "common/bundle/codec.h"

struct nettest_run {
    uint64_t seed;
};

struct nettest_section {
    LIST(struct nettest_run) runs;
};

void nettest_section_code(struct codec *codec, struct nettest_section *section);

#include "common/bundle/nettest.h"

void nettest_section_code(struct codec *codec, struct nettest_section *section)
{
    codec_list(codec, &section->runs);
    EACH (run, section->runs)
        codec_count(codec, &run->seed);
}

#include "common/bundle/rcache.h"

void rcache_section_code(struct codec *codec, struct rcache_section *section)
{
    codec_list(codec, &section->processes);
    EACH (process, section->processes)
        codec_u32(codec, &process->pid);
}

void rcache_section_drop_detail(struct rcache_section *section)
{
    (void)section;
}

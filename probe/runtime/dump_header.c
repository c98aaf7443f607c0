#include "probe/runtime/dump_header.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "probe/runtime/selection.h"

void dump_header_init(struct dump_header *header, enum dump_state state, const char *library)
{
    *header = (struct dump_header){
        .version = DUMP_VERSION,
        .used = sizeof *header,
        .state = state,
        .parts = selected_parts(),
        .pid = (uint32_t)getpid(),
        .start_ns = clock_wall_ns(),
    };
    memcpy(header->magic, DUMP_MAGIC, sizeof header->magic);
    snprintf(header->app, sizeof header->app, "%s", program_invocation_short_name);
    snprintf(header->library, sizeof header->library, "%s", library);
}

bool dump_excuse(struct mapping *mapping, enum dump_state reason, const char *library)
{
    struct dump_header header;

    dump_header_init(&header, reason, library);
    return mapping_create(mapping, DUMP_SUFFIX, &header, sizeof header, sizeof header,
                          sizeof header);
}

#include "probe/runtime/dump_header.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/launch.h"
#include "probe/runtime/selection.h"

static void leave_trace(void)
{
    const int saved_errno = errno;
    const char *directory = launch_dump_dir();
    char path[PATH_MAX];

    if (directory &&
        snprintf(path, sizeof path, "%s/" DUMP_TRACE_FORMAT, directory, getpid()) < PATH_MAX) {
        const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (fd >= 0)
            close(fd);
    }
    errno = saved_errno;
}

void dump_header_init(struct dump_header *header, enum dump_state state, const char *library)
{
    leave_trace();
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

#include "probe/runtime/selection.h"

#include <errno.h>
#include <stdlib.h>

#include "common/launch.h"
#include "common/patterns.h"

unsigned selected_parts(void)
{
    const char *parts = getenv(ENV_PARTS);
    if (!launch_dump_dir())
        return 0;
    if (!parts)
        return MONITOR_DEFAULT;

    const int saved_errno = errno;
    const unsigned selected = (unsigned)strtoul(parts, NULL, 10);
    errno = saved_errno;
    return selected;
}

bool program_is_excluded(void)
{
    const char *list = getenv(ENV_EXCLUDE);
    const int saved_errno = errno;
    const bool excluded = list && (patterns_match(list, program_invocation_name) ||
                                   patterns_match(list, program_invocation_short_name));

    errno = saved_errno;
    return excluded;
}

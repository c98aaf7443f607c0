/* Lists of shell patterns, parted by commas or blanks. A header, so that the probe can use it. */
#pragma once

#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define PATTERN_SEPARATORS ", \t"

static inline bool patterns_match(const char *list, const char *name)
{
    while (*(list += strspn(list, PATTERN_SEPARATORS))) {
        char pattern[PATH_MAX];
        int length = (int)strcspn(list, PATTERN_SEPARATORS);
        snprintf(pattern, sizeof pattern, "%.*s", length, list);
        if (fnmatch(pattern, name, 0) == 0)
            return true;
        list += length;
    }
    return false;
}

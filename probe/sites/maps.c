#include "probe/sites/maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool maps_find(uint64_t address, struct address_range *range, char *path, size_t path_size)
{
    /* "c": a thread must not be cancelled here, with the lock held. */
    FILE *maps = fopen("/proc/self/maps", "rce");
    char *line = NULL, *end;
    size_t size = 0;
    bool found = false;

    if (!maps)
        return false;
    while (!found && getline(&line, &size, maps) > 0) {
        const uint64_t low = strtoull(line, &end, 16), high = strtoull(end + 1, NULL, 16);
        found = low <= address && address < high;
        if (found)
            *range = (struct address_range){ low, high };
    }
    if (found && path) {
        const char *name = strchrnul(line, '/');
        snprintf(path, path_size, "%.*s", (int)strcspn(name, "\n"), name);
    }
    free(line);
    fclose(maps);
    return found;
}

#include "common/bundle/topology.h"

#include <string.h>

/* A pattern and an address, a line each, give a path that a bundle can hold. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *pattern = strndup((const char *)data, size), *address = pattern;
    struct arena arena = { 0 };
    struct codec codec = { .arena = &arena, .has_additions = true };

    strsep(&address, "\n");
    struct switch_path path = switch_path_parse(&arena, address, pattern, "n1");
    data_kind_topology.code(&codec, &path);
    if (codec.fault)
        abort();
    arena_free(&arena);
    free(pattern);
    return 0;
}

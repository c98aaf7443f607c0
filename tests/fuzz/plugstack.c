#include "report/doctor/plugstack.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The file is alone in its folder, where it can include itself but, having no slash, no other. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    char folder[] = "/tmp/plugstack.XXXXXX";
    const char *path = arena_printf(&arena, "%s/stack", mkdtemp(folder));
    FILE *file = fopen(path, "we");

    for (size_t i = 0; i < size; i++)
        fputc(data[i] == '/' ? '_' : data[i], file);
    fclose(file);

    struct plugstack found = plugstack_read(&arena, path);
    unlink(path);
    rmdir(folder);
    if (found.files > PLUGSTACK_MAX_FILES + 1)
        abort();
    EACH (line, found.lines)
        if (!strstr(line->plugin, PLUGIN_NAME) || strpbrk(line->plugin, "# \t\r\n"))
            abort();
    arena_free(&arena);
    return 0;
}

/* Text files built into a program by "embed" in mk/rules.mk: a table that ends in a null name. */
#pragma once

#include <string.h>

struct embedded {
    const char *name, *text;
};

/* Returns the text of the file with this name, or NULL. */
static inline const char *embedded_text(const struct embedded *files, const char *name)
{
    for (; files->name; files++)
        if (strcmp(files->name, name) == 0)
            return files->text;
    return NULL;
}

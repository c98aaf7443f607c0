#include "probe/shim/identify.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe/shim/lookup.h"

/* MPI_MAX_LIBRARY_VERSION_STRING is 256 in Open MPI and 8192 in MPICH; others may want more. */
enum { VERSION_TEXT_BYTES = 64 << 10 };

static const struct family {
    const char *prefix, *name, *backend;
    long oldest, newest;
} families[] = {
#define MPI_FAMILY(prefix, name, backend, oldest, newest, command)                                 \
    { prefix, name, backend, oldest, newest },
#include "common/mpi_families.def"
};

/* MPICH 5 also comes with the standard's ABI, in which handles and statuses are different. */
static bool has_standard_abi(void)
{
    int (*get_version)(int *, int *) = lookup_next("PMPI_Abi_get_version");
    int major = -1, minor = -1;

    return get_version && get_version(&major, &minor) == 0 && major > 0;
}

static const char *recognize(const char *text, char *description, size_t size)
{
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        const struct family *family = &families[i];
        if (strncmp(text, family->prefix, strlen(family->prefix)) != 0)
            continue;

        const char *version = text + strlen(family->prefix);
        version += strspn(version, " \t");
        const long major = strtol(version, NULL, 10);
        const bool standard_abi = has_standard_abi();
        snprintf(description, size, "%s %.*s%s", family->name, (int)strcspn(version, ", \n"),
                 version, standard_abi ? " with the standard ABI" : "");
        const bool known = major >= family->oldest && major <= family->newest && !standard_abi;
        return known ? family->backend : NULL;
    }
    snprintf(description, size, "%.*s", (int)strcspn(text, "\n"), text);
    return NULL;
}

const char *identify_library(char *description, size_t size)
{
    int (*get_version)(char *, int *) = lookup_next("PMPI_Get_library_version");
    char *text = calloc(1, VERSION_TEXT_BYTES);
    const char *backend = NULL;
    int length;

    *description = '\0';
    if (get_version && text && get_version(text, &length) == 0)
        backend = recognize(text, description, size);
    free(text);
    return backend;
}

#include "probe/shim/identify.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/mpi_families.h"
#include "probe/shim/lookup.h"

/* MPI_MAX_LIBRARY_VERSION_STRING is 256 in Open MPI and 8192 in MPICH; others may want more. */
enum { VERSION_TEXT_BYTES = 64 << 10 };

enum abi { ABI_OWN, ABI_STANDARD, ABI_OTHER_STANDARD };

static const struct mpi_family *find_family(const char *text)
{
    for (size_t i = 0; i < sizeof mpi_families / sizeof *mpi_families; i++) {
        const struct mpi_family *family = &mpi_families[i];
        if (strncmp(text, family->prefix, strlen(family->prefix)) == 0 &&
            strstr(text, family->mark) && strstr(text, family->before_version))
            return family;
    }
    return NULL;
}

/* A library has the same version string in its own ABI and in the standard's. */
static enum abi find_abi(const char *version)
{
    int (*get_version)(int *, int *) = lookup_next("PMPI_Abi_get_version");
    int major = -1, minor = -1;
    Dl_info library;

    if (get_version && get_version(&major, &minor) == 0 && major > 0)
        return major == 1 ? ABI_STANDARD : ABI_OTHER_STANDARD;
    if (!dladdr(lookup_next("PMPI_Init"), &library) ||
        !strstr(basename(library.dli_fname), "mpi_abi"))
        return ABI_OWN;
    /* MPICH 4.3 has the standard's values but not yet that call. 4.2 had those of a draft. */
    return strverscmp(version, "4.3") >= 0 ? ABI_STANDARD : ABI_OTHER_STANDARD;
}

static const char *recognize(const char *text, char *description, size_t size)
{
    static const char *const remarks[] = {
        [ABI_OWN] = "",
        [ABI_STANDARD] = " with the standard ABI",
        [ABI_OTHER_STANDARD] = " with another version of the standard ABI",
    };
    const struct mpi_family *family = find_family(text);
    const char *version = "";

    if (family) {
        version = strstr(text, family->before_version) + strlen(family->before_version);
        version += strspn(version, " \t");
    }

    const enum abi abi = find_abi(version);
    if (family)
        snprintf(description, size, "%s %.*s%s", family->name, (int)strcspn(version, ", \n"),
                 version, remarks[abi]);
    else
        snprintf(description, size, "%.*s%s", (int)strcspn(text, "\n"), text, remarks[abi]);
    if (abi != ABI_OWN)
        return abi == ABI_STANDARD ? "abi" : NULL;
    return family && mpi_family_counts(family, version) ? family->backend : NULL;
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

/* The table of mpi_families.def, for the probe and for doctor. */
#pragma once

#include <stdbool.h>
#include <string.h>

static const struct mpi_family {
    const char *name, *prefix, *mark, *before_version;
    const char *backend, *oldest, *too_new;
    const char *version_command;
} mpi_families[] = {
#define MPI_FAMILY(...) { __VA_ARGS__ },
#include "common/mpi_families.def"
#undef MPI_FAMILY
};

/* Other text may follow the version. */
static inline bool mpi_family_counts(const struct mpi_family *family, const char *version)
{
    return *version >= '0' && *version <= '9' && strverscmp(version, family->oldest) >= 0 &&
           (!family->too_new || strverscmp(version, family->too_new) < 0);
}

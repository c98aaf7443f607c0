#include "probe/usage/settings.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 100, LONGEST_VALUE = 200 };

static const char *const recorded[] = {
    "OMPI_MCA_", "UCX_", "I_MPI_", "FI_",   "MPICH_", "MPIR_CVAR_",
    "MV2_",      "MVP_", "PSM2_",  "PSM3_", "OMP_",   NULL,
};

static const char *const of_launchers[] = {
    "OMPI_MCA_orte_",
    "OMPI_MCA_prte_",
    "OMPI_MCA_ess",
    "OMPI_MCA_pmix",
    "OMPI_MCA_plm",
    "OMPI_MCA_initial_wdir",
    "OMPI_MCA_cpu_type",
    "OMPI_MCA_num_procs",
    "OMPI_MCA_shmem_RUNTIME",
    "OMPI_MCA_mpi_oversubscribe",
    "OMPI_MCA_pml_monitoring",
    "I_MPI_HYDRA_",
    "I_MPI_INFO_",
    "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
    "MPICH_INTERFACE_HOSTNAME",
    NULL,
};

/* In a name or a value, in any case. */
static const char *const secret[] = {
    "key",  "secret", "token", "passw", "passp",   "_pass=",  "pwd", "credential", "auth", "cookie",
    "cert", "uuid",   "_uri",  "vni",   "license", "private", "://", "@",          NULL,
};

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++)
        if (strncmp(text, *starts, strlen(*starts)) == 0)
            return true;
    return false;
}

static bool may_be_secret(const char *variable)
{
    for (const char *const *word = secret; *word; word++)
        if (strcasestr(variable, *word))
            return true;
    return false;
}

void settings_list(char *const *environment, char *text, size_t size)
{
    size_t used = 0;

    *text = '\0';
    for (; environment && *environment; environment++) {
        const char *variable = *environment, *equals = strchr(variable, '=');
        if (!starts_with_any(variable, recorded) || starts_with_any(variable, of_launchers) ||
            !equals || equals - variable > LONGEST_NAME || may_be_secret(variable))
            continue;

        const int kept = (int)(equals - variable) + 1 + LONGEST_VALUE;
        const int length = snprintf(text + used, size - used, "%.*s%s\n", kept, variable,
                                    strlen(variable) > (size_t)kept ? "..." : "");
        if (length < 0 || (size_t)length >= size - used) {
            text[used] = '\0';
            continue;
        }
        for (size_t i = used; i < used + (size_t)length - 1; i++)
            if (iscntrl((unsigned char)text[i]))
                text[i] = ' ';
        used += (size_t)length;
    }
}

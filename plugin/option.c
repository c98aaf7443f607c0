#include "plugin/option.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/parts.h"

/* Under --export=NONE Slurm drops the option, but keeps variables that start with SLURM_. */
#define ENV_MONITOR "SLURM_MPIACCT_MONITOR"

enum { LIST_SIZE = 256 };

static bool is_given;
static char given_list[LIST_SIZE];

static int on_option(int value, const char *list, int is_remote)
{
    struct error err;
    unsigned parts;

    (void)value;
    /* This is how Slurm forwards a bare --monitor. */
    if (!list || !*list || strcmp(list, "(null)") == 0)
        list = "on";
    if (parts_parse(list, &parts, &err) < 0) {
        if (is_remote)
            return ESPANK_SUCCESS;
        slurm_error("%s", err.text);
        return ESPANK_BAD_ARG;
    }
    is_given = true;
    snprintf(given_list, sizeof given_list, "%s", list);
    return ESPANK_SUCCESS;
}

void option_register(spank_t spank)
{
    enum { ARGUMENT_IS_OPTIONAL = 2 };
    static char name[] = "monitor", argument[] = "LIST";
    static char usage[] = "Record MPI traffic for mpiacct. LIST picks among p2p, coll, rma and "
                          "rcache, may add ompi, pcontrol and summary, or is off.";
    static struct spank_option option = {
        name, argument, usage, ARGUMENT_IS_OPTIONAL, 0, on_option,
    };

    spank_option_register(spank, &option);
}

void option_export(void)
{
    if (is_given)
        setenv(ENV_MONITOR, given_list, 1);
}

bool option_given(const struct environment *environment, unsigned *parts)
{
    const char *list = is_given ? given_list : environment_get(environment, ENV_MONITOR);
    struct error ignored;

    return list && parts_parse(list, parts, &ignored) == 0;
}

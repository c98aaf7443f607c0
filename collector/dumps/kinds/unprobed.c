/* The note of a program that was started without the probe: see common/unprobed.h. */
#include "common/unprobed.h"

#include <stdlib.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct error ignored;
    size_t size;
    char *name = dump_copy(directory, UNPROBED_FILE, UNPROBED_NAME_BYTES, moment, &size, &ignored);

    /* That the rank has a dump proves nothing: under PMIx it can run several programs in turn. */
    if (name && !bundle->step.incomplete) {
        bundle->step.reason = arena_printf(
            &bundle->arena,
            "%s was started without the probe, so any MPI that it used is missing; add to "
            "LD_PRELOAD instead of replacing it: LD_PRELOAD=$LD_PRELOAD:LIBRARY",
            *name ? name : "a program");
        bundle->step.incomplete = true;
    }
    free(name);
}

const struct dump_kind dump_kind_unprobed = { .gather = gather };

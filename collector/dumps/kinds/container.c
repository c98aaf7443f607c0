/* The note of a container that the probe did not get into: see common/container.h. */
#include <stdlib.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"
#include "common/container.h"

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct error ignored;
    size_t size;
    char *note = dump_copy(directory, CONTAINER_FILE CONTAINER_KEPT_SUFFIX, CONTAINER_NOTE_BYTES,
                           moment, &size, &ignored);

    if (!note)
        note = dump_copy(directory, CONTAINER_FILE, CONTAINER_NOTE_BYTES, moment, &size, &ignored);
    if (note && !(bundle->ranks.count && bundle->step.incomplete)) {
        bundle->step.reason = arena_printf(&bundle->arena, "%s%s",
                                           bundle->ranks.count ? "ranks may be missing, as " : "",
                                           *note ? note : "the probe was not seen in a container");
        bundle->step.incomplete = true;
    }
    free(note);
}

const struct dump_kind dump_kind_container = { .gather = gather };

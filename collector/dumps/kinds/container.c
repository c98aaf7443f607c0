/* The note of a container that the probe did not get into: see common/container.h. */
#include <stdlib.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"
#include "common/container.h"
#include "common/executable.h"

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct error ignored;
    size_t size;

    if (bundle->ranks.count)
        return;
    char *note = dump_copy(directory, CONTAINER_FILE, EXPLANATION_SIZE, moment, &size, &ignored);
    if (note && *note) {
        bundle->step.reason = arena_text(&bundle->arena, note, size);
        bundle->step.incomplete = true;
    }
    free(note);
}

const struct dump_kind dump_kind_container = { .gather = gather };

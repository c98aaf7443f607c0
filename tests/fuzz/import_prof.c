/* As an import, and as one of a step's dumps, which root reads. */
#include "collector/dumps/kind.h"
#include "tests/support/import_fuzz.h"

enum { WORLD_SIZE = 4 };

extern const struct dump_kind dump_kind_ompi;

static int read_prof(struct import *import, struct lines *lines, struct error *err)
{
    return prof_read(&import->prof, lines, err);
}

static void read_as_dump(struct bytes input)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error err;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_RUN);
    for (uint32_t rank = 0; rank < WORLD_SIZE; rank++)
        *LIST_ADD(&bundle.arena, &bundle.ranks) =
            (struct rank_record){ .world_size = WORLD_SIZE, .rank = rank };
    if (dump_kind_ompi.read(&bundle, "ompi.0.prof", input, &err) == 0) {
        bundle_finish(&bundle);
        if (bundle_encode(&bundle, &encoded, &err) != 0)
            abort();
    }
    bundle_free(&bundle);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_importer(read_prof, (struct bytes){ data, size });
    read_as_dump((struct bytes){ data, size });
    return 0;
}

/*
 * The input is tried as a run's file, and as a list of edits to a valid one that its first byte
 * chooses. Whatever is accepted goes on into a database.
 */
#include "common/bundle/nettest_file.h"
#include "tests/support/nettest_sample.h"
#include "tests/support/synthetic.h"

static void try_file(struct store *store, struct bytes file)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error err;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle.cluster = bundle.step.node = "test";
    bundle.job_id = 1;
    if (nettest_file_decode(&bundle.arena, file,
                            LIST_ADD(&bundle.arena, &bundle_nettest(&bundle)->runs), &err) == 0) {
        bundle_finish(&bundle);
        /* A run that could only be tried later would block its node's outbox. */
        if (bundle_encode(&bundle, &encoded, &err) != 0 || store_begin(store, &err) != 0 ||
            store_load(store, encoded, &err) == LOAD_TRY_LATER)
            abort();
        store_rollback(store);
    }
    bundle_free(&bundle);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct store *store;
    struct arena arena = { 0 };
    struct bytes file;
    struct error err;

    if (!store)
        store = store_open(":memory:", STORE_WRITE, 0, &err);
    try_file(store, (struct bytes){ data, size });
    if (nettest_file_encode(&arena, random_nettest_run(&arena, size ? *data : 0), &file, &err) != 0)
        abort();
    for (size_t i = 1; i + 3 <= size; i += 3)
        ((uint8_t *)file.data)[(data[i] << 8 | data[i + 1]) % file.size] = data[i + 2];
    try_file(store, file);
    arena_free(&arena);
    return 0;
}

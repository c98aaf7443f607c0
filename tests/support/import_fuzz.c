#include "tests/support/import_fuzz.h"

#include <err.h>

#include "store/store.h"

static void keep(struct import *import)
{
    static struct store *store;
    struct bytes encoded;
    struct error err;

    if (!store)
        store = store_open(":memory:", STORE_WRITE, 0, &err);
    if (bundle_encode(&import->step, &encoded, &err) != 0 || store_begin(store, &err) != 0 ||
        store_load(store, encoded, &err) != LOAD_STORED) {
        warnx("%s", err.text);
        abort();
    }
    store_rollback(store);
}

static int read_with(import_reader *read, struct import *import, struct bytes input,
                     struct error *err)
{
    struct lines lines;

    if (lines_open(&lines, "input.0.prof", input, err) != 0)
        return -1;
    int status = read(import, &lines, err);
    lines_close(&lines);
    return status;
}

void fuzz_importer(import_reader *read, struct bytes input)
{
    struct import_hints hints = IMPORT_NO_HINTS;
    struct import import;
    struct error err;

    for (int any_format = 0; any_format <= 1; any_format++) {
        hints.partial = hints.swap = (input.size + (size_t)any_format) % 2;
        import_init(&import, &hints, 1);
        int status = any_format ? import_file(&import, "input", input, &err)
                                : read_with(read, &import, input, &err);
        if (status == 0 && import_finish(&import, &err) == 0)
            keep(&import);
        import_free(&import);
    }
}

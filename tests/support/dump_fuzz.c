#include "tests/support/dump_fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#include "store/statement.h"
#include "tests/support/synthetic.h"

static int ignore_row(void *context, const struct row *row)
{
    return 0;
}

static void must(bool succeeded, const struct error *err)
{
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", err->text);
    abort();
}

/* One store serves all inputs, since making it takes far longer than the rest. */
static void load_and_show(struct bundle *bundle, const char *const *queries)
{
    static struct store *store;
    struct error err = { "" };

    must(store || (store = store_open(":memory:", STORE_WRITE, 0, &err)), &err);
    must(load_and_free(store, bundle, &err) == 0, &err);
    for (; *queries; queries++)
        must(store_query(store, &(struct query){ .name = *queries, .on_row = ignore_row },
                         &(struct caller){ .sees_all = true }, &err) == 0,
             &err);
    must(sqlite3_exec(store_handle(store), "DELETE FROM job", NULL, NULL, NULL) == SQLITE_OK, &err);
}

bool try_dump(const struct dump_kind *kind, struct bytes file, const char *const *queries)
{
    struct bundle bundle;
    struct error err;

    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 1, .ranks_per_node = 1 }, 0, &bundle);
    /* Twice, so that figures get added up. */
    for (int i = 0; i < 2; i++) {
        if (kind->read(&bundle, "", file, &err) != 0) {
            bundle_free(&bundle);
            return false;
        }
    }
    bundle_finish(&bundle);
    load_and_show(&bundle, queries);
    return true;
}

void edit_dump(void *dump, size_t size, struct bytes edits)
{
    const uint8_t *edit = edits.data;

    for (size_t left = edits.size / 3; left > 0; left--, edit += 3)
        ((uint8_t *)dump)[(size_t)(edit[0] << 8 | edit[1]) % size] = edit[2];
}

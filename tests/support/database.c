#include "tests/support/database.h"

#include <stdio.h>

#include "store/statement.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

struct store *open_empty_store(void)
{
    struct error err = { "" };
    struct store *store = store_open(":memory:", STORE_WRITE, 0, &err);

    assert_string_equal(err.text, "");
    return store;
}

static int print_row(void *stream, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s%s", i ? "|" : ftell(stream) ? ";" : "", values[i] ? values[i] : "NULL");
    return 0;
}

const char *rows_of(struct store *store, const char *sql)
{
    static char text[1 << 16];
    FILE *stream = fmemopen(text, sizeof text, "w");

    text[0] = '\0';
    int result = sqlite3_exec(store_handle(store), sql, print_row, stream, NULL);
    fclose(stream);
    if (result != SQLITE_OK)
        assert_string_equal(sqlite3_errmsg(store_handle(store)), "");
    return text;
}

struct bytes must_encode(struct bundle *bundle)
{
    struct error err = { "" };
    struct bytes encoded = { 0 };

    bundle_encode(bundle, &encoded, &err);
    assert_string_equal(err.text, "");
    return encoded;
}

void must_load(struct store *store, struct bundle *bundle)
{
    struct error err = { "" };

    load_and_free(store, bundle, &err);
    assert_string_equal(err.text, "");
}

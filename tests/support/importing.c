#include "tests/support/importing.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/files.h"
#include "tests/support/unit.h"

static struct arena arena;
static struct store *store;
static const char *notices;

struct import_hints next_hints = IMPORT_NO_HINTS;

const char *fixture(const char *name)
{
    int fd = open(arena_printf(&arena, "tests/data/import/%s", name), O_RDONLY | O_CLOEXEC);
    size_t size;

    assert_true(fd >= 0);
    char *text = read_to_end(fd, IMPORT_MAX_FILE_BYTES, &size);
    assert_non_null(text);
    const char *copy = arena_text(&arena, text, size);
    free(text);
    close(fd);
    return copy;
}

const char *replaced(const char *text, const char *part, const char *replacement)
{
    char *result = arena_alloc(&arena, strlen(text) + 1, strlen(replacement) + 1), *end = result;

    for (const char *found; (found = strstr(text, part)); text = found + strlen(part))
        end = stpcpy(mempcpy(end, text, (size_t)(found - text)), replacement);
    stpcpy(end, text);
    return result;
}

const char *cut_before(const char *text, const char *part)
{
    const char *found = strstr(text, part);

    assert_non_null(found);
    return arena_text(&arena, text, (size_t)(found - text));
}

static void keep(struct import *import)
{
    struct error err = { "" };

    if (store)
        store_close(store);
    store = open_empty_store();
    store_load_local(store, &import->job, &import->step, 1, &err);
    assert_string_equal(err.text, "");
    notices = "";
    EACH (notice, import->notices)
        notices = arena_printf(&arena, "%s%s\n", notices, *notice);
}

const char *try_import(const char *const *files)
{
    struct import import;
    struct error err;
    int status = 0;

    import_init(&import, &next_hints, 1);
    next_hints = (struct import_hints)IMPORT_NO_HINTS;
    for (size_t i = 0; files[i] && status == 0; i++)
        status = import_file(&import, arena_printf(&arena, "f%zu", i + 1),
                             (struct bytes){ files[i], strlen(files[i]) }, &err);
    if (status == 0 && (status = import_finish(&import, &err)) == 0)
        keep(&import);
    import_free(&import);
    return status ? arena_printf(&arena, "%s", err.text) : NULL;
}

void must_import(const char *const *files)
{
    assert_string_equal(refusal_of(files), "(imported)");
}

const char *refusal_of(const char *const *files)
{
    const char *refusal = try_import(files);

    return refusal ? refusal : "(imported)";
}

const char *imported(const char *sql)
{
    return arena_printf(&arena, "%s", rows_of(store, sql));
}

const char *import_notices(void)
{
    return notices;
}

void assert_any_saving_gives_same(const char *file, const char *sql)
{
    const char *const savings[] = {
        replaced(replaced(file, "\t", "    "), "\n", "\r\n"),
        arena_printf(&arena, "\xEF\xBB\xBF%s", replaced(file, "\t", " ")),
        arena_printf(&arena, "I ran this 2 times\n%s\nreal 0m1.2s\n",
                     replaced(file, "\n", " \n\n  ")),
        arena_printf(&arena, " 0: %s", replaced(file, "\n", "\n 0: ")),
        replaced(replaced(file, " ", "\xC2\xA0"), "\n", "\033[0m\n\033[1;32m"),
        arena_text(&arena, file, strlen(file) - 1),
    };

    must_import(FILES(file));
    const char *expected = imported(sql);
    assert_string_not_equal(expected, "");
    for (size_t i = 0; i < LENGTH(savings); i++) {
        must_import(FILES(savings[i]));
        assert_string_equal(imported(sql), expected);
    }
}

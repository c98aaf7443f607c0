#include <inttypes.h>
#include <jansson.h>

#include "common/bundle/sites.h"
#include "store/table.h"

static const char *names_text(struct arena *arena, const struct site_place *place)
{
    if (!place->names.count)
        return NULL;

    json_t *names = json_array();
    EACH (name, place->names)
        json_array_append_new(
            names, json_pack("[s? s? I]", name->function, name->file, (json_int_t)name->line));
    char *dumped = json_dumps(names, JSON_COMPACT);
    const char *text = dumped ? arena_printf(arena, "%s", dumped) : NULL;
    free(dumped);
    json_decref(names);
    return text;
}

static int fill(struct table_rows *rows, struct error *err)
{
    const struct sites_section *section = bundle_data(&rows->bundle, &data_kind_sites);
    struct arena *arena = &rows->bundle.arena;

    (void)err;
    EACH (place, section->places) {
        cell_text(rows, arena_printf(arena, "%016" PRIx64, place->key));
        cell_text(rows, place->build);
        cell_text(rows, place->path);
        cell_count(rows, place->offset & COUNT_MAX);
        cell_text(rows, names_text(arena, place));
        cell_count(rows, place->names.count ? 1 + (place->names.items->line > 0) : 0);
    }
    return 0;
}

/* names is JSON, [[function, file, line]...]. quality is 1 with a function, and 2 with a line. */
const struct bundle_table bundle_table_site_places = {
    "key, build, path, address, names, quality",
    SECTION_SITES,
    fill,
};

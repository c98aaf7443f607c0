#include <inttypes.h>

#include "common/bundle/sites.h"
#include "common/ranklist.h"
#include "store/table.h"

static const char *places_text(struct arena *arena, const struct site_stack *stack)
{
    enum { DIGITS = 16 };
    char *text = arena_alloc(arena, stack->depth * DIGITS + 1, 1);

    for (size_t i = 0; i < stack->depth; i++)
        snprintf(text + i * DIGITS, DIGITS + 1, "%016" PRIx64, stack->places[i]);
    return text;
}

static int fill(struct table_rows *rows, struct error *err)
{
    const struct sites_section *section = bundle_data(&rows->bundle, &data_kind_sites);
    struct arena *arena = &rows->bundle.arena;
    uint64_t named = 0;

    (void)err;
    EACH (place, section->places)
        named += place->names.count > 0;
    EACH (stack, section->stacks) {
        cell_key(rows, stack->key);
        cell_count(rows, stack->op);
        cell_text(rows, places_text(arena, stack));
        cell_seconds(rows, stack->ns);
        cell_seconds(rows, stack->estimated_ns);
        cell_text(rows, ranklist_format(arena, stack->ranks.items, stack->ranks.count));
        cell_count(rows, named);
    }
    return 0;
}

/* places joins the keys of bundle_site_places, innermost first; named counts the names there. */
const struct bundle_table bundle_table_site_stacks = {
    "key, op, places, time, estimated_time, ranks, named",
    SECTION_SITES,
    fill,
};

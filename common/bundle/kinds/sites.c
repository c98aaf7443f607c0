#include "common/bundle/sites.h"

#include "common/bundle/catalogue.h"
#include "common/bundle/traffic.h"
#include "common/hash.h"

uint64_t site_place_key(const struct site_place *place)
{
    return hash_add_text(place->offset, place->build ? place->build : place->path);
}

uint64_t site_stack_key(const struct site_stack *stack)
{
    uint64_t key = stack->op;

    for (uint32_t i = 0; i < stack->depth; i++)
        key = hash_add(key, stack->places[i]);
    return key;
}

int compare_site_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

struct site_place *sites_find_place(const struct sites_section *section, uint64_t key)
{
    if (!section->places.count)
        return NULL;
    return bsearch(&key, section->places.items, section->places.count,
                   sizeof *section->places.items, compare_site_keys);
}

static void code_place(struct codec *codec, struct site_place *place)
{
    codec_text(codec, &place->build);
    codec_text(codec, &place->path);
    codec_require(codec, place->path, "a call site has no object");
    codec_u64(codec, &place->offset);
    codec_bool(codec, &place->is_looked_up);
    codec_list(codec, &place->names);
    codec_require(codec, place->names.count <= SITE_MAX_NAMES, "a call site has too many names");
    EACH (name, place->names) {
        codec_text(codec, &name->function);
        codec_text(codec, &name->file);
        codec_u32(codec, &name->line);
    }
    codec_end_added(codec, codec_begin_added(codec), &place->unread);
    if (codec->decoding)
        place->key = site_place_key(place);
}

/* A place is referred to by its position in the list. */
static void code_reference(struct codec *codec, const struct sites_section *section, uint64_t *key)
{
    const struct site_place *place = codec->decoding ? NULL : sites_find_place(section, *key);
    uint32_t position = place ? (uint32_t)(place - section->places.items) : UINT32_MAX;

    codec_below(codec, &position, (uint32_t)section->places.count);
    if (!codec->fault)
        *key = section->places.items[position].key;
}

static void code_stack(struct codec *codec, const struct sites_section *section,
                       struct site_stack *stack)
{
    uint32_t previous = 0;

    codec_operation(codec, &stack->op);
    codec_below(codec, &stack->depth, SITE_MAX_DEPTH + 1);
    codec_require(codec, stack->depth > 0, "a call site has no place");
    for (uint32_t i = 0; i < stack->depth && !codec->fault; i++)
        code_reference(codec, section, &stack->places[i]);
    codec_count(codec, &stack->ns);
    codec_count(codec, &stack->estimated_ns);
    codec_list(codec, &stack->ranks);
    /* As steps from one to the next, which compress to nothing. */
    EACH (rank, stack->ranks) {
        uint32_t step = *rank - previous;
        codec_below(codec, &step, MAX_WORLD_SIZE - previous);
        *rank = previous += step;
    }
    codec_end_added(codec, codec_begin_added(codec), &stack->unread);
    if (!codec->fault)
        stack->key = site_stack_key(stack);
}

static void code_section(struct codec *codec, void *data)
{
    struct sites_section *section = data;

    codec_list(codec, &section->places);
    EACH (place, section->places) {
        code_place(codec, place);
        codec_require(codec, place == section->places.items || place[-1].key < place->key,
                      "call sites are out of order");
    }
    codec_list(codec, &section->stacks);
    EACH (stack, section->stacks)
        code_stack(codec, section, stack);
    codec_list(codec, &section->stops);
    EACH (stop, section->stops) {
        codec_u32(codec, &stop->pid);
        codec_below(codec, &stop->rank, MAX_WORLD_SIZE);
        code_reference(codec, section, &stop->place);
        codec_end_added(codec, codec_begin_added(codec), &stop->unread);
    }

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &section->unread);
}

static void drop_all(void *data)
{
    *(struct sites_section *)data = (struct sites_section){ 0 };
}

const struct data_kind data_kind_sites = {
    .tag = TAG_SITES,
    .size = sizeof(struct sites_section),
    .code = code_section,
    .drop_detail = drop_all,
};

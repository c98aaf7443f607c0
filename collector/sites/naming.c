#include "collector/sites/naming.h"

#include "collector/dumps/copy.h"
#include "collector/sites/names.h"
#include "common/files.h"
#include "common/hash.h"

#define NAMES_FILE "site-names"

enum { EVENLY_CHOSEN = 16 };

/* srun waits for the first. The time on the clock is for a busy node or a slow file system. */
static const struct naming_limits AT_STEP_END = { .cpu_ms = 25, .wall_ms = 1000 };
static const struct naming_limits AT_LEISURE = { .cpu_ms = 3000, .wall_ms = 5000 };
/* Beside ranks that spin on every core, a process of low priority gets little time. */
static const struct naming_limits IN_BACKGROUND = { .cpu_ms = 3000, .wall_ms = 300000 };

static bool is_power_of_two_or_zero(uint32_t number)
{
    return (number & (number - 1)) == 0;
}

/*
 * Each program of a step has a range of ranks. An even spread meets the large programs, and the
 * small ones stand at either end.
 */
static bool rank_is_chosen(const struct rank_record *rank)
{
    const uint32_t spacing = (rank->world_size + EVENLY_CHOSEN - 1) / EVENLY_CHOSEN;

    return rank->rank % spacing == 0 || is_power_of_two_or_zero(rank->rank) ||
           is_power_of_two_or_zero(rank->world_size - 1 - rank->rank);
}

bool sites_node_is_chosen(const struct bundle *bundle)
{
    const uint64_t nodes = bundle->step.nodes;

    if (nodes == UNKNOWN || nodes <= EVENLY_CHOSEN)
        return true;
    EACH (rank, bundle->ranks) {
        /* In a step of many small worlds, each has a first rank, so the node's name decides. */
        if (rank->world_size < nodes * bundle->ranks.count / 2)
            return hash_add_text(0, bundle->step.node) % nodes < EVENLY_CHOSEN;
        if (rank_is_chosen(rank))
            return true;
    }
    return false;
}

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_printf(arena, "%s", text) : NULL;
}

static void take_names(struct arena *arena, struct site_place *place, const struct site_place *from)
{
    place->is_looked_up = from->is_looked_up;
    EACH (name, from->names)
        *LIST_ADD(arena, &place->names) = (struct site_name){
            copy_text(arena, name->function),
            copy_text(arena, name->file),
            name->line,
        };
}

static void recall_names(struct arena *arena, struct sites_section *section, int directory)
{
    struct error ignored;
    struct bundle earlier;
    size_t size;
    char *file = dump_copy(directory, NAMES_FILE, BUNDLE_MAX_BYTES, DUMPS_LIVE, &size, &ignored);

    if (!file)
        return;
    if (bundle_decode(&earlier, (struct bytes){ file, size }, SECTION_SITES, &ignored) == 0) {
        const struct sites_section *known = bundle_data(&earlier, &data_kind_sites);
        EACH (place, section->places) {
            const struct site_place *named = sites_find_place(known, place->key);
            if (named)
                take_names(arena, place, named);
        }
    }
    bundle_free(&earlier);
    free(file);
}

struct queue {
    struct arena *arena;
    const struct sites_section *section;
    struct place_list places;
    bool *has;
};

static void enqueue(struct queue *queue, uint64_t key)
{
    struct site_place *place = sites_find_place(queue->section, key);
    bool *has = &queue->has[place - queue->section->places.items];

    if (!*has && place->build && !place->is_looked_up)
        *LIST_ADD(queue->arena, &queue->places) = place;
    *has = true;
}

/* Where ranks are stuck, then the sites by their cost, then their callers. */
static struct place_list places_by_worth(struct arena *arena, const struct sites_section *section)
{
    struct queue queue = { arena, section,
                           .has = arena_alloc(arena, section->places.count, sizeof(bool)) };

    EACH (stop, section->stops)
        enqueue(&queue, stop->place);
    for (uint32_t level = 0; level < SITE_MAX_DEPTH; level++)
        EACH (stack, section->stacks)
            if (level < stack->depth)
                enqueue(&queue, stack->places[level]);
    return queue.places;
}

void sites_name(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct sites_section *section = bundle_data(bundle, &data_kind_sites);
    const bool srun_waits = moment == DUMPS_FINAL && bundle->origin == ORIGIN_SLURM;

    if (!sites_node_is_chosen(bundle))
        return;
    recall_names(&bundle->arena, section, directory);

    const struct place_list places = places_by_worth(&bundle->arena, section);
    sites_look_up(&bundle->arena, &places, NULL, srun_waits ? AT_STEP_END : AT_LEISURE);
}

void sites_remember_names(struct bundle *bundle, int directory)
{
    const struct sites_section *section = bundle_find(bundle, &data_kind_sites);
    struct bundle names;
    struct bytes encoded;
    struct error ignored;

    if (!section)
        return;
    const struct place_list places = places_by_worth(&bundle->arena, section);
    sites_look_up(&bundle->arena, &places, NULL, IN_BACKGROUND);

    bundle_init(&names, BUNDLE_STEP, ORIGIN_IMPORT);
    struct sites_section *kept = bundle_data(&names, &data_kind_sites);
    kept->places = section->places;
    if (bundle_encode(&names, &encoded, &ignored) == 0)
        replace_file_at(directory, NAMES_FILE, encoded.data, encoded.size, (gid_t)-1);
    bundle_free(&names);
}

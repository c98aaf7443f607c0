#include "report/causes/evidence.h"

#include <math.h>
#include <string.h>

struct reader {
    evidence_handler *handle;
    void *context;
    struct rows worlds; /* by id, as the nodes come */
    size_t next;
    struct arena scratch;
    struct world_evidence world; /* the one whose nodes are coming */
};

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

#define READ_NUMBER(name) .name = row_number(row, #name),
#define READ_TEXT(name) .name = copy_text(arena, row_text(row, #name)),

static struct node_evidence read_node(struct arena *arena, const struct row *row)
{
    return (struct node_evidence){ NODE_NUMBERS(READ_NUMBER) NODE_TEXTS(READ_TEXT) };
}

static struct world_evidence read_world(struct arena *arena, const struct row *row)
{
    return (struct world_evidence){ WORLD_NUMBERS(READ_NUMBER) WORLD_TEXTS(READ_TEXT) };
}

struct node_evidence node_evidence_unknown(void)
{
    return read_node(NULL, &(struct row){ 0 });
}

struct world_evidence world_evidence_unknown(void)
{
    return read_world(NULL, &(struct row){ 0 });
}

static void finish_world(struct reader *reader)
{
    if (reader->world.nodes.count)
        reader->handle(reader->context, &reader->scratch, &reader->world);
    arena_free(&reader->scratch);
    reader->world = (struct world_evidence){ .world = NAN };
}

static int add_node(void *context, const struct row *row)
{
    struct reader *reader = context;
    const double id = row_number(row, "world");

    if (id != reader->world.world) {
        const struct rows *worlds = &reader->worlds;
        finish_world(reader);
        while (reader->next < worlds->count &&
               row_number(&worlds->items[reader->next], "world") < id)
            reader->next++;
        /* A world can be loaded between the two queries. */
        if (reader->next == worlds->count || row_number(&worlds->items[reader->next], "world") > id)
            return 0;
        reader->world = read_world(&reader->scratch, &worlds->items[reader->next]);
    }
    const struct node_evidence node = read_node(&reader->scratch, row);
    *LIST_ADD(&reader->scratch, &reader->world.nodes) = node;
    return 0;
}

int evidence_each(struct call *call, evidence_handler *handle, void *context)
{
    struct reader reader = { handle, context, .world.world = NAN };
    int status = call_fetch(call, "causes/worlds", &reader.worlds);

    if (!status && !(status = call_query(call, "causes/nodes", add_node, &reader)))
        finish_world(&reader);
    arena_free(&reader.scratch);
    return status;
}

const char *evidence_setting(struct arena *arena, const struct world_evidence *world,
                             const char *name)
{
    const char *key = arena_printf(arena, "\n%s=", name);
    const char *line = world->settings ? strstr(world->settings, key) : NULL;

    if (!line)
        return NULL;
    line += strlen(key);
    return arena_text(arena, line, strcspn(line, "\n"));
}

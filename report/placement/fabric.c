#include "report/placement/fabric.h"

#include <string.h>

#include "common/bundle/topology.h"

struct host {
    const char *name;
    uint32_t node;
    struct switch_path path;
};

struct fabric_draft {
    struct arena *arena;
    LIST(struct host) hosts; /* by name */
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct host *)left)->name, ((const struct host *)right)->name);
}

struct fabric_draft *fabric_begin(struct arena *arena, const struct hosts *hosts)
{
    struct fabric_draft *draft = arena_alloc(arena, 1, sizeof *draft);

    draft->arena = arena;
    for (uint32_t node = 0; node < hosts->names.count; node++)
        *LIST_ADD(arena, &draft->hosts) =
            (struct host){ .name = hosts->names.items[node], .node = node };
    LIST_SORT(&draft->hosts, by_name);
    return draft;
}

void fabric_add(struct fabric_draft *draft, const char *node, const char *switch_name)
{
    struct host *host = bsearch(&(struct host){ .name = node }, draft->hosts.items,
                                draft->hosts.count, sizeof *host, by_name);

    if (host)
        *LIST_ADD(draft->arena, &host->path.names) = switch_name;
}

struct listed_switch {
    long level;
    const char *name, *nodes;
};

/* What follows key in the line, up to a blank; or NULL. */
static const char *value_of(struct arena *arena, const char *line, const char *key)
{
    const char *value = strstr(line, key);

    if (!value)
        return NULL;
    value += strlen(key);
    return arena_text(arena, value, strcspn(value, " "));
}

static int from_the_top(const void *left_item, const void *right_item)
{
    const struct listed_switch *left = left_item, *right = right_item;

    return left->level != right->level ? COMPARE(right->level, left->level)
                                       : strcmp(left->name, right->name);
}

/* "SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[1-2]", or "BlockName=b1 BlockIndex=0 Nodes=n[1-2]" */
void fabric_add_listing(struct fabric_draft *draft, const char *listing)
{
    struct arena *arena = draft->arena;
    LIST(struct listed_switch) switches = { 0 };
    char *rest = arena_printf(arena, "%s", listing);

    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *level = value_of(arena, line, " Level=");
        const struct listed_switch listed = {
            .level = level ? strtol(level, NULL, 10) : 0,
            .name = value_of(arena, line, level ? "SwitchName=" : "BlockName="),
            .nodes = value_of(arena, line, " Nodes="),
        };
        if (listed.name && listed.nodes)
            *LIST_ADD(arena, &switches) = listed;
    }
    LIST_SORT(&switches, from_the_top);
    EACH (listed, switches) {
        struct arena scratch = { 0 };
        struct hosts under;
        struct error ignored;
        if (hostlist_expand(&scratch, listed->nodes, &under, &ignored) == 0)
            EACH (node, under.names)
                fabric_add(draft, *node, listed->name);
        arena_free(&scratch);
    }
}

static size_t shared_switches(const struct host *left, const struct host *right)
{
    size_t count = 0;

    while (count < left->path.names.count && count < right->path.names.count &&
           strcmp(left->path.names.items[count], right->path.names.items[count]) == 0)
        count++;
    return count;
}

static int compare_paths(const struct host *left, const struct host *right)
{
    const size_t shared = shared_switches(left, right);

    if (shared == left->path.names.count || shared == right->path.names.count)
        return COMPARE(left->path.names.count, right->path.names.count);
    return strverscmp(left->path.names.items[shared], right->path.names.items[shared]);
}

static int by_path(const void *left_item, const void *right_item)
{
    const struct host *left = left_item, *right = right_item;
    const int order = compare_paths(left, right);

    return order ? order : COMPARE(left->node, right->node);
}

struct fabric fabric_finish(struct fabric_draft *draft)
{
    const uint32_t nodes = (uint32_t)draft->hosts.count;
    struct fabric fabric = {
        .nodes = nodes,
        .leaf_of = arena_alloc(draft->arena, nodes, sizeof *fabric.leaf_of),
        .order = arena_alloc(draft->arena, nodes, sizeof *fabric.order),
        .height = arena_alloc(draft->arena, nodes, sizeof *fabric.height),
    };
    size_t depth = 0;

    EACH (host, draft->hosts) {
        if (host->path.names.count == 0)
            return (struct fabric){ .nodes = nodes };
        depth = host->path.names.count > depth ? host->path.names.count : depth;
    }
    LIST_SORT(&draft->hosts, by_path);
    for (uint32_t place = 0; place < nodes; place++) {
        const struct host *host = &draft->hosts.items[place];
        if (place > 0 && compare_paths(host - 1, host) != 0)
            fabric.height[place] = (uint32_t)(depth - shared_switches(host - 1, host));
        fabric.leaves += place == 0 || fabric.height[place] > 0;
        fabric.order[place] = host->node;
        fabric.leaf_of[host->node] = fabric.leaves - 1;
    }
    return fabric;
}

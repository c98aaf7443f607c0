#include "common/bundle/topology.h"

#include <string.h>

/* topology/tree gives "switch.switch.node", and topology/block "block.node". */
static size_t count_levels(const char *pattern)
{
    size_t levels = 0;

    if (strcmp(pattern, "block.node") == 0)
        return 1;
    for (; strncmp(pattern, "switch.", strlen("switch.")) == 0; pattern += strlen("switch."))
        levels++;
    return strcmp(pattern, "node") == 0 ? levels : 0;
}

/* What stands before ".NODE", or NULL. */
static char *without_node(struct arena *arena, const char *address, const char *node)
{
    const size_t length = strlen(address), tail = 1 + strlen(node);

    if (length < tail || address[length - tail] != '.' ||
        strcmp(address + length - tail + 1, node) != 0)
        return NULL;
    return arena_text(arena, address, length - tail);
}

/*
 * Where a node is under several switches of one level, Slurm gives them as one list, "spine[1-4]",
 * which here counts as one switch. Where it is under none, the level's name is empty.
 */
struct switch_path switch_path_parse(struct arena *arena, const char *address, const char *pattern,
                                     const char *node)
{
    const size_t levels = pattern ? count_levels(pattern) : 0;
    char *rest = address && levels ? without_node(arena, address, node) : NULL;
    struct switch_path path = { 0 };
    size_t dots = 0;

    for (const char *dot = rest; dot && (dot = strchr(dot, '.')); dot++)
        dots++;
    /* If names have dots of their own, the levels cannot be told apart, and all is the leaf's. */
    const char *separator = dots + 1 == levels && levels <= MAX_SWITCH_LEVELS ? "." : "";
    for (const char *name; (name = strsep(&rest, separator));)
        if (*name)
            *LIST_ADD(arena, &path.names) = arena_text(arena, name, MAX_SWITCH_NAME);
    return path;
}

const char *switch_path_leaf(const struct switch_path *path)
{
    return path->names.count ? path->names.items[path->names.count - 1] : NULL;
}

static void code(struct codec *codec, void *data)
{
    struct switch_path *path = data;

    codec_list(codec, &path->names);
    codec_require(codec, path->names.count <= MAX_SWITCH_LEVELS, "a node has too many switches");
    EACH (name, path->names) {
        codec_text(codec, name);
        codec_require(codec, *name != NULL, "a switch has no name");
    }
    codec_end_added(codec, codec_begin_added(codec), &path->unread);
}

const struct data_kind data_kind_topology = {
    .tag = TAG_TOPOLOGY,
    .size = sizeof(struct switch_path),
    .code = code,
};

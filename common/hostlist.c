#include "common/hostlist.h"

#include <slurm/slurm.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* hostlist_t is a pointer up to Slurm 23.02 and a structure from 23.11; void * suits both. */
typedef void *slurm_hostlist;

/* libslurm takes "n[1-" for the host "n]". */
static bool brackets_match(const char *text)
{
    bool open = false;

    for (; (text = strpbrk(text, "[]")); text++, open = !open)
        if (open != (*text == ']'))
            return false;
    return !open;
}

int hostlist_expand(struct arena *arena, const char *text, struct hosts *hosts, struct error *err)
{
    slurm_hostlist list = brackets_match(text) ? slurm_hostlist_create(text) : NULL;

    *hosts = (struct hosts){ 0 };
    if (!list)
        return fail(err, "\"%.200s\" is not a list of hosts such as n[1-4],n7", text);

    int count = slurm_hostlist_count(list);
    bool fits = count >= 0 && count <= HOSTLIST_MAX_HOSTS;
    for (char *name; fits && (name = slurm_hostlist_shift(list)); free(name))
        *LIST_ADD(arena, &hosts->names) = arena_text(arena, name, strlen(name));
    slurm_hostlist_destroy(list);
    return fits ? 0 : fail(err, "\"%.200s\" names more than %d hosts", text, HOSTLIST_MAX_HOSTS);
}

const char *hostlist_compress(struct arena *arena, const char *const *names, size_t count)
{
    slurm_hostlist list = slurm_hostlist_create(NULL);
    size_t size = sizeof "[]";

    for (size_t i = 0; i < count; i++) {
        slurm_hostlist_push_host(list, names[i]);
        size += strlen(names[i]) + sizeof "[]";
    }
    slurm_hostlist_uniq(list);

    char *text = arena_alloc(arena, size, 1);
    slurm_hostlist_ranged_string(list, size, text);
    slurm_hostlist_destroy(list);
    return text;
}

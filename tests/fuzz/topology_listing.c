#include <string.h>

#include "report/placement/fabric.h"

/* libslurm loses a few bytes on some lists of hosts that it refuses. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:slurm_hostlist_create";
}

/* Whatever scontrol prints, each node gets one of the leaves, or none has any. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *names[] = { "n1", "n2", "n3" };
    const struct hosts hosts = { .names = { .items = names, .count = LENGTH(names) } };
    struct arena arena = { 0 };
    struct fabric_draft *draft = fabric_begin(&arena, &hosts);

    fabric_add_listing(draft, arena_text(&arena, (const char *)data, size));
    const struct fabric fabric = fabric_finish(draft);
    for (uint32_t node = 0; fabric.leaves && node < fabric.nodes; node++)
        if (fabric.leaf_of[node] >= fabric.leaves)
            abort();
    arena_free(&arena);
    return 0;
}

#include "tests/support/sites_dump.h"

#include <string.h>
#include <sys/param.h>

void made_sites_begin(struct made_sites *dump, const struct rank_record *rank)
{
    dump->header = (struct sites_header){
        .version = SITES_VERSION,
        .used = sizeof dump->header,
        .pid = rank->pid,
        .rank = rank->rank,
    };
    memcpy(dump->header.magic, SITES_MAGIC, sizeof dump->header.magic);
}

static void *append(struct made_sites *dump, enum sites_type type, size_t size)
{
    struct sites_record *record = (void *)((char *)dump + dump->header.used);

    size = roundup(size, SITES_ALIGNMENT);
    memset(record, 0, size);
    *record = (struct sites_record){ type, (uint32_t)size };
    dump->header.used += (uint32_t)size;
    return record;
}

struct sites_object *made_sites_object(struct made_sites *dump, uint64_t base, uint8_t build_id,
                                       const char *path)
{
    struct sites_object *object = append(dump, SITES_OBJECT, sizeof *object + strlen(path) + 1);

    object->low = object->bias = base;
    object->high = base + (1 << 20);
    object->build_id_size = 1;
    object->build_id[0] = build_id;
    memcpy(object->path, path, strlen(path) + 1);
    return object;
}

struct sites_stack *made_sites_stack(struct made_sites *dump, uint32_t op, const uint64_t *frames,
                                     uint32_t depth, uint64_t ns)
{
    struct sites_stack *stack = append(dump, SITES_STACK, sizeof *stack + depth * sizeof *frames);

    stack->op = op;
    stack->depth = depth;
    stack->ns = ns;
    memcpy(stack->frames, frames, depth * sizeof *frames);
    return stack;
}

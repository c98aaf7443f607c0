#include "probe/sites/stacks.h"

#include <string.h>

#include "probe/sites/dump.h"

enum {
    SLOT_BITS = 13,
    SLOTS = 1 << SLOT_BITS,
    MOST_STACKS = SLOTS / 4 * 3,
    /* Deep stacks leave this much to those of one frame, which every site needs. */
    MOST_WITH_DEEP = MOST_STACKS / 2,
    DEEP_LIMIT_BYTES = SITES_MAX_BYTES / 4 * 3,
};

static struct sites_stack *slots[SLOTS];
static size_t count;
static bool is_full;

static bool is_stack(const struct sites_stack *stack, uint32_t op, const uint64_t *frames,
                     size_t depth)
{
    if (stack->op != op || stack->depth != depth)
        return false;
    for (size_t i = 0; i < depth; i++)
        if (stack->frames[i] != frames[i])
            return false;
    return true;
}

/* Sets *slot to where the stack is, or to the free slot where it belongs. */
static struct sites_stack *search(uint32_t op, const uint64_t *frames, size_t depth, size_t *slot)
{
    uint64_t hash = op;

    for (size_t i = 0; i < depth; i++)
        hash = (hash ^ frames[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (*slot = hash >> (64 - SLOT_BITS);; *slot = (*slot + 1) % SLOTS) {
        struct sites_stack *stack = __atomic_load_n(&slots[*slot], __ATOMIC_ACQUIRE);
        if (!stack || is_stack(stack, op, frames, depth))
            return stack;
    }
}

struct sites_stack *stacks_find(uint32_t op, const uint64_t *frames, size_t depth)
{
    size_t slot;

    return search(op, frames, depth, &slot);
}

struct sites_stack *stacks_add(uint32_t op, const uint64_t *frames, size_t depth)
{
    const bool is_deep = depth > 1;
    size_t slot;
    struct sites_stack *stack = search(op, frames, depth, &slot);

    if (stack)
        return stack;
    if (count < (is_deep ? MOST_WITH_DEEP : MOST_STACKS))
        stack = sites_dump_append(SITES_STACK, sizeof *stack + depth * sizeof *frames,
                                  is_deep ? DEEP_LIMIT_BYTES : SITES_MAX_BYTES);
    if (!stack) {
        if (!is_deep)
            __atomic_store_n(&is_full, true, __ATOMIC_RELAXED);
        return NULL;
    }
    stack->op = op;
    stack->depth = (uint32_t)depth;
    memcpy(stack->frames, frames, depth * sizeof *frames);
    sites_dump_publish();
    __atomic_store_n(&slots[slot], stack, __ATOMIC_RELEASE);
    count++;
    return stack;
}

bool stacks_have_room(void)
{
    return !__atomic_load_n(&is_full, __ATOMIC_RELAXED);
}

void stacks_forget(void)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (slots[slot])
            __atomic_store_n(&slots[slot], NULL, __ATOMIC_RELAXED);
    count = 0;
}

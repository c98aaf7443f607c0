/* The index of the dump's stacks. Finding takes no lock; the other calls must not overlap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/dump/sites.h"

struct sites_stack *stacks_find(uint32_t op, const uint64_t *frames, size_t depth);

/* Finds or makes the stack. NULL if there is no room: deep stacks run out of it first. */
struct sites_stack *stacks_add(uint32_t op, const uint64_t *frames, size_t depth);

/* Whether a stack of one frame could still be added. Takes no lock. */
bool stacks_have_room(void);

/* Makes later calls get new stacks, because their addresses may now mean other code. */
void stacks_forget(void);

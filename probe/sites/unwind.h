/*
 * Walks the calling thread's stack. Calls must not overlap.
 *
 * backtrace() would load a libgcc into the program, possibly not the one that it wants later, and
 * crashes on wrong unwind tables. This reads nothing outside the stack's mapping, and remembers
 * each address's rule, which makes it cheap enough to sample often.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/*
 * Fills frames with return_address, which must be that of one of the nearest callers, and with
 * those outside it. Returns how many, and sets *first_outside to how many at the start are inside
 * MPI. There are at most most_inside of those, and most_outside others.
 */
size_t unwind(uint64_t return_address, uint64_t *frames, size_t most_inside, size_t most_outside,
              size_t *first_outside);

/* For when addresses may have come to mean other code. */
void unwind_forget(void);

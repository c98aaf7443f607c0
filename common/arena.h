/*
 * Memory that is freed all at once, and growing lists inside it.
 *
 * Running out of memory ends the process, so neither the plugin nor the probe uses an arena.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* Starts out zeroed. */
struct arena {
    struct arena_block *blocks;
    size_t allocated;
};

/* Returns count zeroed items. */
void *arena_alloc(struct arena *arena, size_t count, size_t item_size);
char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void arena_free(struct arena *arena);

/*
 * While this is on, the thread's arenas pass their large blocks on to its next ones. Having the
 * kernel supply them afresh would take a third of the time of opening large bundles in turn.
 */
void arena_keep_spares(bool on);

/* Copies text up to a NUL or max_length bytes. What is not valid UTF-8 becomes '?'. */
char *arena_text(struct arena *arena, const char *text, size_t max_length);

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed item and returns its address, which holds until the list grows again. */
#define LIST_ADD(arena, list)                                                                      \
    ((list)->items = arena_make_room(arena, (list)->items, (list)->count, &(list)->capacity,       \
                                     sizeof *(list)->items),                                       \
     &(list)->items[(list)->count++])

/* Declares item as a pointer to each of the list's items in turn. */
#define EACH(item, list)                                                                           \
    for (__typeof__(*(list).items) *(item) = (list).items;                                         \
         (item) && (item) < (list).items + (list).count; (item)++)

#define LIST_SORT(list, compare)                                                                   \
    ((list)->count ? qsort((list)->items, (list)->count, sizeof *(list)->items, compare) : (void)0)

void *arena_make_room(struct arena *arena, void *items, size_t count, size_t *capacity,
                      size_t item_size);

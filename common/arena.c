#include "common/arena.h"

#include <err.h>
#include <locale.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sysexits.h>
#include <wchar.h>

enum { FIRST_BLOCK_BYTES = 8 * 1024, BLOCK_BYTES = 64 * 1024 };
enum { FIRST_CAPACITY = 4, LAST_CODE_POINT = 0x10FFFF };

struct arena_block {
    struct arena_block *next;
    size_t size, used;
    size_t room; /* which is more than the size, if the block had a larger use before */
    alignas(max_align_t) char bytes[];
};

static _Thread_local struct {
    bool are_kept;
    struct arena_block *first;
} spares;

static void free_spares(size_t bytes)
{
    for (size_t freed = 0; spares.first && freed < bytes;) {
        struct arena_block *block = spares.first;
        spares.first = block->next;
        freed += block->room;
        free(block);
    }
}

void arena_keep_spares(bool on)
{
    spares.are_kept = on;
    free_spares(SIZE_MAX);
}

/* Spares give way to a new block, so that they never raise the peak. */
static struct arena_block *get_block(size_t size)
{
    struct arena_block *block;

    for (struct arena_block **link = &spares.first; size >= BLOCK_BYTES && (block = *link);
         link = &block->next)
        if (block->room >= size && block->room - size <= size / 8) {
            *link = block->next;
            memset(block->bytes, 0, size);
            return block;
        }
    free_spares(size < BLOCK_BYTES ? 0 : size);
    block = calloc(1, sizeof *block + size);
    if (!block)
        errx(EX_OSERR, "out of memory");
    block->room = size;
    return block;
}

/* Most arenas hold little, and clearing a whole block would cost more than their work. */
static void add_block(struct arena *arena, size_t needed)
{
    const size_t size = MAX(needed, MIN(arena->allocated + FIRST_BLOCK_BYTES, BLOCK_BYTES));
    struct arena_block *block = get_block(size);

    block->next = arena->blocks;
    block->used = 0;
    block->size = size;
    arena->blocks = block;
    arena->allocated += size;
}

void *arena_alloc(struct arena *arena, size_t count, size_t item_size)
{
    size_t size;

    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2)
        errx(EX_OSERR, "out of memory");
    size = (size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    if (!arena->blocks || arena->blocks->size - arena->blocks->used < size)
        add_block(arena, size);
    arena->blocks->used += size;
    return arena->blocks->bytes + arena->blocks->used - size;
}

void *arena_make_room(struct arena *arena, void *items, size_t count, size_t *capacity,
                      size_t item_size)
{
    if (count < *capacity) {
        memset((char *)items + count * item_size, 0, item_size);
        return items;
    }
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    void *larger = arena_alloc(arena, *capacity, item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void replace_invalid_utf8(char *text, const char *end)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);

    while (text < end) {
        wchar_t character;
        size_t left = (size_t)(end - text);
        size_t length = mbrtowc(&character, text, left, &(mbstate_t){ 0 });
        if (length > left || character > LAST_CODE_POINT)
            *text++ = '?';
        else
            text += length;
    }
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
}

char *arena_text(struct arena *arena, const char *text, size_t max_length)
{
    size_t length = strnlen(text, max_length), ascii = 0;
    char *copy = memcpy(arena_alloc(arena, length + 1, 1), text, length);

    while (ascii < length && !(copy[ascii] & 0x80))
        ascii++;
    if (ascii < length)
        replace_invalid_utf8(copy + ascii, copy + length);
    return copy;
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        if (spares.are_kept && block->size >= BLOCK_BYTES) {
            block->next = spares.first;
            spares.first = block;
        } else {
            free(block);
        }
    }
    arena->allocated = 0;
}

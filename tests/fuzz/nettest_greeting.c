/* What a client of "pair" can send first: the input as it is, and its lines as a command line. */
#include <string.h>

#include "nettest/pair/greeting.h"

static void try_greeting(struct arena *arena, struct bytes message)
{
    struct greeting greeting;
    struct error err;

    if (greeting_read(arena, message, &greeting, &err) != 0)
        return;
    if (greeting.options.threads - 1 >= MAX_THREADS || greeting.options.window - 1 >= MAX_WINDOW ||
        greeting.options.progress >= PROGRESS_MODES || greeting.options.first_size == 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    LIST(char *) words = { 0 };

    try_greeting(&arena, (struct bytes){ data, size });
    for (char *rest = arena_text(&arena, (const char *)data, size); rest;)
        *LIST_ADD(&arena, &words) = strsep(&rest, "\n");
    *LIST_ADD(&arena, &words) = NULL;
    try_greeting(&arena, greeting_write(&arena, "n1", NULL, words.items));
    arena_free(&arena);
    return 0;
}

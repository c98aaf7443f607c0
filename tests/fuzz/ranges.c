#include <inttypes.h>
#include <stdlib.h>

#include "report/sacct/tres.h"
#include "report/selection/ranges.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What is accepted reads back the same from its plainest spelling, and any list of TRES prints. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    const char *text = arena_text(&arena, (const char *)data, size);
    uint64_t least, most, first, last;

    if (range_parse(text, &least, &most) &&
        (!range_parse(arena_printf(&arena, "%" PRIu64 "-%" PRIu64, least, most), &first, &last) ||
         first != least || last != most))
        abort();
    if (time_limit_parse(text, &least) && least <= INT32_MAX &&
        (!time_limit_parse(arena_printf(&arena, "%" PRIu64, least), &first) || first != least))
        abort();
    tres_as_sacct(&arena, text, (struct size_style){ 0, true });
    tres_amount(&arena, text, "mem");
    arena_free(&arena);
    return 0;
}

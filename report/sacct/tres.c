#include "report/sacct/tres.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/quantity.h"
#include "report/text/text.h"

static double read_amount(const char *text)
{
    uint64_t amount;

    return text && parse_bytes(text, &amount) ? (double)amount : NAN;
}

double tres_amount(struct arena *arena, const char *list, const char *name)
{
    for (char **item = text_split(arena, list ? list : ""); *item; item++)
        if (strcmp(strsep(item, "="), name) == 0)
            return read_amount(*item);
    return NAN;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static const char *item_as_sacct(struct arena *arena, const char *item, struct size_style style)
{
    const bool is_memory =
        strncmp(item, "mem=", strlen("mem=")) == 0 || strncmp(item, "bb/", strlen("bb/")) == 0;
    const char *equals = strchr(item, '=');
    const double bytes = is_memory && equals ? read_amount(equals + 1) : NAN;

    if (isnan(bytes))
        return item;
    return arena_printf(arena, "%.*s=%s", (int)(equals - item), item,
                        format_sacct_size(bytes, 'M', style).text);
}

const char *tres_as_sacct(struct arena *arena, const char *list, struct size_style style)
{
    char **items = text_split(arena, list ? list : "");
    const char *text = NULL;
    size_t count = 0;

    while (items[count])
        count++;
    qsort(items, count, sizeof *items, compare_texts);
    for (size_t i = 0; i < count; i++)
        text = arena_printf(arena, "%s%s%s", text ? text : "", text ? "," : "",
                            item_as_sacct(arena, items[i], style));
    return text;
}

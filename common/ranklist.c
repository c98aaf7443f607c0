#include "common/ranklist.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Fewer ranks than this read better one by one than with a stride. */
enum { SHORTEST_STRIDED_RUN = 4, MAX_RANK_TEXT = sizeof "4294967295," };

static size_t run_length(const uint32_t *ranks, size_t count)
{
    if (count < 2 || ranks[1] <= ranks[0])
        return 1;
    uint32_t stride = ranks[1] - ranks[0];
    size_t length = 2;
    while (length < count && ranks[length] == (uint64_t)ranks[length - 1] + stride)
        length++;
    return stride == 1 || length >= SHORTEST_STRIDED_RUN ? length : 1;
}

char *ranklist_format(struct arena *arena, const uint32_t *ranks, size_t count)
{
    char *text = arena_alloc(arena, count + 1, MAX_RANK_TEXT), *end = text;

    for (size_t i = 0, length; i < count; i += length) {
        length = run_length(ranks + i, count - i);
        end += sprintf(end, "%s%u", i ? "," : "", ranks[i]);
        if (length > 1)
            end += sprintf(end, "-%u", ranks[i + length - 1]);
        if (length > 1 && ranks[i + 1] - ranks[i] > 1)
            end += sprintf(end, ":%u", ranks[i + 1] - ranks[i]);
    }
    return text;
}

static bool take_number(const char **text, uint64_t *number)
{
    char *end;

    if (!isdigit((unsigned char)**text))
        return false;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return *number <= UINT32_MAX;
}

static bool take_character(const char **text, char character)
{
    if (**text != character)
        return false;
    (*text)++;
    return true;
}

int ranklist_parse(struct arena *arena, const char *text, size_t max_count, struct ranklist *list)
{
    if (!*text)
        return 0;
    do {
        uint64_t first, last, stride = 1;
        if (!take_number(&text, &first))
            return -1;
        last = first;
        if (take_character(&text, '-') && !take_number(&text, &last))
            return -1;
        if (take_character(&text, ':') && !take_number(&text, &stride))
            return -1;
        if (last < first || stride == 0 || list->ranks.count + (last - first) / stride >= max_count)
            return -1;
        for (uint64_t rank = first; rank <= last; rank += stride)
            *LIST_ADD(arena, &list->ranks) = (uint32_t)rank;
    } while (take_character(&text, ','));
    return *text ? -1 : 0;
}

int compare_ranks(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

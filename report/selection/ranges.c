#include "report/selection/ranges.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/bundle/slurm_details.h"

enum { KIBI = 1024, MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, CLOCK_PARTS = 3 };

static bool take_number(const char **text, uint64_t *number)
{
    const char *start = *text;

    for (*number = 0; isdigit((unsigned char)**text) && *number <= INT32_MAX; ++*text)
        *number = 10 * *number + (uint64_t)(**text - '0');
    return *text > start && *number <= INT32_MAX;
}

static bool take_letter(const char **text, char letter)
{
    const bool is_there = tolower((unsigned char)**text) == letter;

    *text += is_there;
    return is_there;
}

static bool take_count(const char **text, uint64_t *count)
{
    if (!take_number(text, count))
        return false;
    if (take_letter(text, 'k'))
        *count *= KIBI;
    else if (take_letter(text, 'm'))
        *count *= (uint64_t)KIBI * KIBI;
    return *count <= INT32_MAX;
}

bool range_parse(const char *text, uint64_t *least, uint64_t *most)
{
    if (!take_count(&text, least))
        return false;
    *most = *least;
    if (!take_letter(&text, '-'))
        return !*text;
    *most = INT32_MAX;
    if (!*text || strcmp(text, "*") == 0)
        return true;
    return take_count(&text, most) && !*text && *least <= *most;
}

bool time_limit_parse(const char *text, uint64_t *minutes)
{
    static const uint64_t lengths[CLOCK_PARTS] = { HOUR, MINUTE, 1 };
    const bool has_days = strchr(text, '-');
    uint64_t days = 0, parts[CLOCK_PARTS];
    size_t count = 0;

    *minutes = TIME_UNLIMITED;
    if (!strcasecmp(text, "UNLIMITED") || !strcasecmp(text, "INFINITE") || !strcmp(text, "-1"))
        return true;
    if (has_days && !(take_number(&text, &days) && take_letter(&text, '-')))
        return false;
    do {
        if (count == CLOCK_PARTS || !take_number(&text, &parts[count++]))
            return false;
    } while (take_letter(&text, ':'));

    /* Without days, one or two parts begin with the minutes. */
    const size_t first = !has_days && count < CLOCK_PARTS;
    uint64_t seconds = days * DAY;
    for (size_t i = 0; i < count; i++)
        seconds += parts[i] * lengths[first + i];
    *minutes = (seconds + MINUTE - 1) / MINUTE;
    return !*text && *minutes > 0 && *minutes <= INT32_MAX;
}

#include "report/selection/moment.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/arena.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, WEEK = 7 * DAY };
enum { LONGEST_TEXT = 64, MOST_COUNT_DIGITS = 10 };

/* The digits that a date starts with are counted, or strptime would read "123" as December 3. */
static const struct {
    const char *format;
    size_t least_digits, most_digits;
} dates[] = {
    { "%Y-%m-%d", 4, 4 }, { "%m/%d/%y", 1, 2 }, { "%m/%d", 1, 2 }, { "%m.%d.%y", 1, 2 },
    { "%m.%d", 1, 2 },    { "%m%d%y", 6, 6 },   { "%m%d", 4, 4 },
};
static const char *const clocks[] = { "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M" };

struct word {
    const char *name;
    int value;
};

static const struct word day_words[] = { { "today", 0 }, { "tomorrow", 1 }, { "yesterday", -1 } };
static const struct word hour_words[] = {
    { "midnight", 0 }, { "elevenses", 11 }, { "noon", 12 }, { "fika", 15 }, { "teatime", 16 },
};
static const struct word units[] = {
    { "seconds", 1 }, { "minutes", MINUTE }, { "hours", HOUR }, { "days", DAY }, { "weeks", WEEK },
};

/* What follows "now": nothing, or "-2days". */
static bool read_offset(const char *text, time_t *offset)
{
    char *unit;

    *offset = 0;
    if (!*text)
        return true;
    size_t digits = strspn(text + 1, "0123456789");
    if (!strchr("+-", *text) || digits == 0 || digits > MOST_COUNT_DIGITS)
        return false;
    long long count = strtoll(text, &unit, 10);
    unit += strspn(unit, " ");
    for (size_t i = 0; i < LENGTH(units); i++)
        if (strncasecmp(units[i].name, unit, strlen(unit)) == 0) {
            *offset = count * units[i].value;
            return true;
        }
    return false;
}

static bool read_clock(const char *text, struct tm *moment)
{
    for (size_t i = 0; i < LENGTH(hour_words); i++)
        if (strcasecmp(text, hour_words[i].name) == 0) {
            moment->tm_hour = hour_words[i].value;
            return true;
        }
    for (size_t i = 0; i < LENGTH(clocks); i++) {
        struct tm attempt = *moment;
        const char *rest = strptime(text, clocks[i], &attempt);
        if (rest && !*rest) {
            *moment = attempt;
            return true;
        }
    }
    return false;
}

static bool read_clock_after_date(const char *text, struct tm *moment)
{
    return !*text || (strchr("Tt- ", *text) && read_clock(text + 1, moment));
}

static bool is_real_day(struct tm day)
{
    int given = day.tm_mday;

    return timegm(&day) != -1 && day.tm_mday == given;
}

static bool read_date_and_clock(const char *text, struct tm *moment)
{
    for (size_t i = 0; i < LENGTH(day_words); i++) {
        size_t length = strlen(day_words[i].name);
        if (strncasecmp(text, day_words[i].name, length) == 0) {
            moment->tm_mday += day_words[i].value;
            return read_clock_after_date(text + length, moment);
        }
    }
    for (size_t i = 0; i < LENGTH(dates); i++) {
        struct tm attempt = *moment;
        size_t digits = strspn(text, "0123456789");
        if (digits < dates[i].least_digits || digits > dates[i].most_digits)
            continue;
        const char *rest = strptime(text, dates[i].format, &attempt);
        if (rest && is_real_day(attempt) && read_clock_after_date(rest, &attempt)) {
            *moment = attempt;
            return true;
        }
    }
    return read_clock(text, moment);
}

static bool read_moment(const char *text, time_t now, time_t *moment)
{
    struct tm day;

    if (strncasecmp(text, "now", 3) == 0) {
        bool valid = read_offset(text + 3, moment);
        *moment += now;
        return valid;
    }
    localtime_r(&now, &day);
    day.tm_hour = day.tm_min = day.tm_sec = 0;
    if (!read_date_and_clock(text, &day))
        return false;
    day.tm_isdst = -1;
    *moment = mktime(&day);
    return true;
}

int moment_parse(const char *text, time_t now, time_t *moment, struct error *err)
{
    char trimmed[LONGEST_TEXT + 1] = "";

    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    /* NOLINTNEXTLINE(*not-null-terminated-result): the buffer starts out zeroed */
    if (length <= LONGEST_TEXT && read_moment(memcpy(trimmed, text, length), now, moment))
        return 0;
    return fail(err,
                "\"%.64s\" is not a time; write YYYY-MM-DD[THH:MM[:SS]], MM/DD[/YY][-HH:MM[:SS]], "
                "HH:MM[:SS][AM|PM], today, noon or now-2days",
                text);
}

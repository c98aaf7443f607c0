#include "report/site/usage.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "report/selection/filters.h"
#include "report/selection/moment.h"

struct day {
    int year, month, day;
    bool ends_month;
};

static void set_text(struct call *call, const char *name, const char *text)
{
    json_object_set_new(call->parameters, name, json_string(text));
}

/* As ",a,b,": no item holds a comma, since the options are split at them. */
static void set_list(struct call *call, const json_t *select, const char *name)
{
    const json_t *items = json_object_get(select, name), *item;
    char *text = NULL;
    size_t index, size;
    FILE *out = items ? open_memstream(&text, &size) : NULL;

    if (!out)
        return;
    json_array_foreach (items, index, item) {
        if (json_is_string(item))
            fprintf(out, ",%s", json_string_value(item));
        else
            fprintf(out, ",%lld", json_integer_value(item));
    }
    fputc(',', out);
    fclose(out);
    set_text(call, name, text);
    free(text);
}

static struct day day_of(time_t moment)
{
    struct tm date;

    localtime_r(&moment, &date);
    struct tm next = { .tm_year = date.tm_year,
                       .tm_mon = date.tm_mon,
                       .tm_mday = date.tm_mday + 1 };
    timegm(&next);
    return (struct day){ date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, next.tm_mday == 1 };
}

static const char *day_text(struct call *call, struct day day)
{
    return arena_printf(&call->arena, "%04d-%02d-%02d", day.year, day.month, day.day);
}

/* Months count from January of the year 0. */
static const char *month_text(struct call *call, int month, const char *suffix)
{
    return arena_printf(&call->arena, "%04d-%02d%s", month / 12, month % 12 + 1, suffix);
}

/* Whole months come from their own sums, and the days before and after them from theirs. */
static void set_periods(struct call *call, struct day first, struct day last, bool days_only)
{
    int first_month = first.year * 12 + first.month - 1 + (first.day > 1);
    int last_month = last.year * 12 + last.month - 1 - !last.ends_month;

    set_text(call, "first_day", day_text(call, first));
    set_text(call, "last_day", day_text(call, last));
    if (days_only || first_month > last_month) {
        set_text(call, "head_end", day_text(call, last));
        return;
    }
    set_text(call, "first_month", month_text(call, first_month, ""));
    set_text(call, "last_month", month_text(call, last_month, ""));
    set_text(call, "head_end", month_text(call, first_month, "-00"));
    set_text(call, "tail_start", month_text(call, last_month, "-32"));
}

static bool is_midnight(time_t moment)
{
    return day_of(moment - 1).day != day_of(moment).day;
}

static int set_window(struct call *call, bool days_only)
{
    const char *from = call_option(call, "starttime"), *to = call_option(call, "endtime");
    time_t now = time(NULL), start = 0, end = now;
    struct day first = { 1, 1, 1, false }, last = { 9999, 12, 31, true };

    if (from && moment_parse(from, now, &start, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--starttime: %s", call->err.text);
    if (to && moment_parse(to, now, &end, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--endtime: %s", call->err.text);
    if (start > end)
        return call_fail(call, STATUS_USAGE,
                         "the window would start after it ends; give an earlier -S or a later -E");
    if (from)
        first = day_of(start);
    if (to)
        last = day_of(end > start ? end - 1 : end);
    bool repeated = json_object_get(call->parameters, "first_day");
    if (!repeated && from && !is_midnight(start))
        notice("sums are kept by day, so these begin with all of %s", day_text(call, first));
    if (!repeated && end < now && !is_midnight(end))
        notice("sums are kept by day, so these end with all of %s", day_text(call, last));
    set_periods(call, first, last, days_only);
    return 0;
}

int site_prepare(struct call *call, const char *key)
{
    static const char *const lists[] = { "uids", "accounts", "partitions", "clusters" };
    int status = filters_apply_lists(call);

    if (status)
        return status;
    for (size_t i = 0; i < LENGTH(lists); i++)
        set_list(call, json_object_get(call->parameters, "select"), lists[i]);
    set_text(call, "by", key);
    return set_window(call, strcmp(key, "day") == 0);
}

#include "report/text/units.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, KIBI = 1024 };

static const char BYTE_UNITS[] = "KMGTPE";
static const struct figure UNKNOWN_FIGURE = { "-" };
static const double LARGEST_WHOLE_COUNT = 9999999;

__attribute__((format(printf, 1, 2))) static struct figure figure(const char *format, ...)
{
    struct figure result;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* Divides *value by base until, rounded to one decimal, it is below it. Returns the unit. */
static char scale(double *value, double base)
{
    const char *unit = BYTE_UNITS;

    for (*value /= base; fabs(*value) >= base - 0.05 && unit[1]; unit++)
        *value /= base;
    return *unit;
}

struct figure format_bytes(double bytes)
{
    if (isnan(bytes))
        return UNKNOWN_FIGURE;
    if (fabs(bytes) < KIBI)
        return figure("%.0f", bytes);
    char unit = scale(&bytes, KIBI);
    return figure("%.1f%c", bytes, unit);
}

struct figure format_size(double bytes)
{
    if (isnan(bytes))
        return UNKNOWN_FIGURE;
    if (fabs(bytes) < KIBI)
        return figure("%.0f B", bytes);
    char unit = scale(&bytes, KIBI);
    return figure("%.*f %ciB", bytes == floor(bytes) ? 0 : 1, bytes, unit);
}

static int power_of(char unit)
{
    return unit ? (int)(strchr(BYTE_UNITS, unit) - BYTE_UNITS) + 1 : 0;
}

struct figure format_bytes_in(double bytes, char unit)
{
    if (isnan(bytes))
        return UNKNOWN_FIGURE;
    return figure("%.2f%c", bytes / pow(KIBI, power_of(unit)), unit);
}

struct figure format_count(double count)
{
    if (isnan(count))
        return UNKNOWN_FIGURE;
    if (fabs(count) <= LARGEST_WHOLE_COUNT)
        return figure("%.0f", count);
    char unit = scale(&count, 1000);
    return figure("%.1f%c", count, unit);
}

static int decimals_for_three_digits(double value)
{
    return fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
}

struct figure format_seconds(double seconds)
{
    static const struct {
        double below, length;
        const char *name;
    } units[] = {
        { 999.5e-9, 1e-9, "ns" }, { 999.5e-6, 1e-6, "us" }, { 999.5e-3, 1e-3, "ms" },
        { 999.5, 1, "s" },        { HOUR, MINUTE, "min" },  { 999.5 * HOUR, HOUR, "h" },
        { INFINITY, DAY, "d" },
    };

    if (!isfinite(seconds))
        return UNKNOWN_FIGURE;
    if (seconds == 0)
        return figure("0");
    size_t unit = 0;
    while (fabs(seconds) >= units[unit].below)
        unit++;
    double value = seconds / units[unit].length;
    return figure("%.*f%s", unit ? decimals_for_three_digits(value) : 0, value, units[unit].name);
}

struct figure format_percent(double percent)
{
    return isfinite(percent) ? figure("%.1f", percent) : UNKNOWN_FIGURE;
}

struct figure format_real(double value)
{
    if (isnan(value))
        return UNKNOWN_FIGURE;
    if (fabs(value) < 0.1)
        return figure("%.3g", value);
    return figure("%.*f", fabs(value) < 1 ? 3 : fabs(value) < 100 ? 2 : 1, value);
}

struct figure format_elapsed(double seconds)
{
    if (!(seconds >= 0 && seconds < 1e15))
        return UNKNOWN_FIGURE;
    long long whole = (long long)seconds;
    struct figure clock =
        figure("%02lld:%02lld:%02lld", whole % DAY / HOUR, whole % HOUR / MINUTE, whole % MINUTE);
    return whole < DAY ? clock : figure("%lld-%s", whole / DAY, clock.text);
}

struct figure format_sacct_size(double bytes, char base, struct size_style style)
{
    const int largest = power_of('P');
    int power = style.unit ? power_of(style.unit) : power_of(base);
    double value = bytes / pow(KIBI, power);

    if (!(bytes >= 1 && bytes < 1e30))
        return bytes == 0 ? figure("0") : UNKNOWN_FIGURE;
    /* To sacct, a half loses nothing. */
    for (; !style.unit && style.convert && power < largest; power++) {
        if (value < KIBI || fmod(floor(value), KIBI / 2.0) != 0)
            break;
        value /= KIBI;
    }
    return figure("%.*f%.*s", value == floor(value) ? 0 : 2, value, power > 0,
                  &BYTE_UNITS[power > 0 ? power - 1 : 0]);
}

struct figure format_sacct_cpu_time(double seconds)
{
    if (!(seconds >= 0 && seconds < HOUR))
        return format_elapsed(seconds);
    /* Rounded to whole microseconds first, or 1.001 would be cut to 1.000. */
    const long long ms = llround(seconds * 1e6) / 1000, whole = ms / 1000;
    if (ms % 1000 == 0)
        return format_elapsed((double)whole);
    return figure("%02lld:%02lld.%03lld", whole / MINUTE, whole % MINUTE, ms % 1000);
}

static long day_number(struct tm day)
{
    day.tm_hour = day.tm_min = day.tm_sec = 0;
    return timegm(&day) / DAY;
}

/* SLURM_TIME_FORMAT=relative, as Slurm's commands print it. */
static const char *relative_format(const struct tm *moment)
{
    time_t now = time(NULL);
    struct tm today;

    localtime_r(&now, &today);
    long days = day_number(*moment) - day_number(today);
    if (days == 0)
        return "%H:%M:%S";
    if (labs(days) == 1)
        return days < 0 ? "Ystday %H:%M" : "Tomorr %H:%M";
    if (labs(days) > 365)
        return "%-d %b %Y";
    return days < 0 || days > 6 ? "%-d %b %H:%M" : "%a %H:%M";
}

struct figure format_moment(double epoch)
{
    struct tm moment;
    struct figure result = UNKNOWN_FIGURE;

    if (!(fabs(epoch) < 1e15) || !localtime_r(&(time_t){ (time_t)epoch }, &moment))
        return UNKNOWN_FIGURE;
    const char *format = getenv("SLURM_TIME_FORMAT");
    if (format && strcmp(format, "relative") == 0)
        format = relative_format(&moment);
    else if (!format || !strchr(format, '%'))
        format = "%FT%T";
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    size_t length = strftime(result.text, sizeof result.text, format, &moment);
#pragma GCC diagnostic pop
    return length ? result : UNKNOWN_FIGURE;
}

struct figure format_exact(double value)
{
    enum { DIGITS = 15, MOST_DECIMALS = 9 };

    if (!isfinite(value))
        return UNKNOWN_FIGURE;
    if (fabs(value) >= 1e14)
        return figure(fabs(value) < 1e30 ? "%.0f" : "%.15g", value);
    int whole_digits = fabs(value) < 1 ? 1 : (int)log10(fabs(value)) + 1;
    int decimals = DIGITS - whole_digits < MOST_DECIMALS ? DIGITS - whole_digits : MOST_DECIMALS;
    struct figure result = figure("%.*f", decimals, value);
    char *end = strchr(result.text, '\0');
    while (decimals > 0 && end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return strcmp(result.text, "-0") == 0 ? figure("0") : result;
}

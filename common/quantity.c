#include "common/quantity.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_DECIMALS = 6 };

/* The number is digits / scale. strtod would obey the locale, and take "inf" and "0x10". */
struct decimal {
    uint64_t digits, scale;
};

static bool read_digits(const char **text, uint64_t *value)
{
    const char *start = *text;

    for (; isdigit((unsigned char)**text); ++*text)
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **text - '0', value))
            return false;
    return *text > start;
}

/* Leaves text at the unit. */
static bool read_decimal(const char **text, struct decimal *number)
{
    *number = (struct decimal){ .scale = 1 };
    if (!read_digits(text, &number->digits))
        return false;
    if (**text == '.') {
        const char *decimals = ++*text;
        if (!read_digits(text, &number->digits) || *text - decimals > MAX_DECIMALS)
            return false;
        for (; decimals < *text; decimals++)
            number->scale *= 10;
    }
    *text += strspn(*text, " ");
    return true;
}

static bool multiply(struct decimal number, uint64_t unit, uint64_t *result)
{
    if (__builtin_mul_overflow(number.digits, unit, result) || (unit == 1 && number.scale > 1))
        return false;
    *result /= number.scale;
    return true;
}

bool parse_count(const char *text, uint64_t *count)
{
    *count = 0;
    return read_digits(&text, count) && !*text;
}

bool parse_bytes(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    struct decimal number;
    uint64_t unit = 1;

    if (!read_decimal(&text, &number))
        return false;
    const char *prefix = *text ? strchr(prefixes, toupper((unsigned char)*text)) : NULL;
    if (prefix) {
        unit <<= 10 * (prefix - prefixes + 1);
        text += strcasecmp(text + 1, "iB") == 0 ? 2 : 1;
    }
    return (!*text || strcasecmp(text, "B") == 0) && multiply(number, unit, bytes);
}

bool parse_milliseconds(const char *text, uint64_t *milliseconds)
{
    struct decimal number;

    if (!read_decimal(&text, &number))
        return false;
    if (strcasecmp(text, "ms") == 0)
        return multiply(number, 1, milliseconds);
    return (!*text || strcasecmp(text, "s") == 0) && multiply(number, 1000, milliseconds);
}

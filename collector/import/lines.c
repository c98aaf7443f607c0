#include "collector/import/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define CONTROL_SEQUENCE "\033["
#define NO_BREAK_SPACE "\xC2\xA0"

int fail_at(struct error *err, struct place place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(err->text, sizeof err->text, format, arguments);
    va_end(arguments);
    return fail_within(err, "%s:%zu", place.file, place.line);
}

int lines_open(struct lines *lines, const char *name, struct bytes file, struct error *err)
{
    const char *start = file.size ? file.data : "";
    const char *nul = memchr(start, '\0', file.size);

    *lines = (struct lines){ .place = { name, 0 }, .next = start, .end = start + file.size };
    if (nul) {
        struct place place = { name, 1 };
        for (; start < nul; start++)
            place.line += *start == '\n';
        return fail_at(err, place, "this is not plain text; unpack it, or save it as UTF-8");
    }
    lines->buffer = malloc(file.size + 1);
    if (!lines->buffer)
        return fail_errno(err, "%s", name);
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (file.size >= mark && memcmp(start, BYTE_ORDER_MARK, mark) == 0)
        lines->next += mark;
    return 0;
}

void lines_close(struct lines *lines)
{
    free(lines->buffer);
}

/* A terminal's log or a web page leaves these in what is copied from it. */
static void drop_formatting(char *text)
{
    char *to = strpbrk(text, "\033\xC2");

    for (const char *from = to; from && (*to = *from);) {
        if (strncmp(from, CONTROL_SEQUENCE, strlen(CONTROL_SEQUENCE)) == 0) {
            from += strlen(CONTROL_SEQUENCE);
            from += strspn(from, "0123456789;?");
            from += *from != '\0';
        } else if (strncmp(from, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
            from += strlen(NO_BREAK_SPACE);
            *to++ = ' ';
        } else {
            from++;
            to++;
        }
    }
}

static void copy_line(struct lines *lines)
{
    const char *from = lines->next;
    char *to = lines->buffer;

    while (from < lines->end && *from != '\n' && *from != '\r')
        *to++ = *from++;
    *to = '\0';
    lines->terminated = from < lines->end;
    if (lines->end - from > 1 && from[0] == '\r' && from[1] == '\n')
        from++;
    lines->next = from + lines->terminated;
    lines->place.line++;
    drop_formatting(lines->buffer);
}

static size_t label_length(const char *text)
{
    const char *srun = text, *mpirun = text;
    uint64_t number;

    if (take_count(&srun, &number) && srun[0] == ':' && (srun[1] == ' ' || !srun[1]))
        return (size_t)(srun + 1 - text);
    if (take_words(&mpirun, "[") && take_count(&mpirun, &number) && take_words(&mpirun, ",") &&
        take_count(&mpirun, &number) &&
        (take_words(&mpirun, "]<stdout>:") || take_words(&mpirun, "]<stderr>:")))
        return (size_t)(mpirun - text);
    return 0;
}

bool lines_next(struct lines *lines)
{
    while (lines->next < lines->end) {
        copy_line(lines);
        lines->text = trim(lines->buffer + label_length(lines->buffer));
        if (*lines->text)
            return true;
    }
    return false;
}

static const char *skip_blanks(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

bool take_words(const char **cursor, const char *words)
{
    const char *text = skip_blanks(*cursor);

    for (; *words; words++) {
        if (*words == ' ')
            text = skip_blanks(text);
        else if (tolower((unsigned char)*text++) != tolower((unsigned char)*words))
            return false;
    }
    *cursor = text;
    return true;
}

bool take_count(const char **cursor, uint64_t *count)
{
    const char *digits = skip_blanks(*cursor);
    char *end;

    if (!isdigit((unsigned char)*digits))
        return false;
    uint64_t value = strtoull(digits, &end, 10);
    if (value > COUNT_MAX)
        return false;
    *count = value;
    *cursor = end;
    return true;
}

bool take_figure(const char **cursor, double *figure)
{
    const char *start = skip_blanks(*cursor);
    char *end;

    double value = strtod(start, &end);
    if (end == start)
        return false;
    *figure = isfinite(value) && value >= 0 ? value : NAN;
    *cursor = end;
    return true;
}

bool at_end(const char *cursor)
{
    return !*skip_blanks(cursor);
}

bool starts_with_words(const char *text, const char *words)
{
    return take_words(&text, words);
}

char *trim(char *text)
{
    text += skip_blanks(text) - text;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

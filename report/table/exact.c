#include "report/table/exact.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/table/as_sacct.h"
#include "report/text/text.h"
#include "report/text/units.h"

/*
 * Whether text, with the delimiter appended, starts with the delimiter. That also catches a partial
 * one at a field's end.
 */
static bool starts_delimiter(const char *text, const char *delimiter)
{
    size_t length = strlen(delimiter), within = strnlen(text, length);

    return strncmp(text, delimiter, within) == 0 &&
           strncmp(delimiter + within, delimiter, length - within) == 0;
}

/* With a control character or the delimiter as \xNN, a row stays one line of the same fields. */
static void put_escaped(const char *text, const char *delimiter, bool double_quotes)
{
    while (*text) {
        size_t length = text_control_length(text);
        if ((*text == *delimiter && starts_delimiter(text, delimiter)) ||
            (text[0] == '\\' && text[1] == 'x'))
            length = 1;
        if (!length && double_quotes && *text == '"')
            putchar_unlocked('"');
        if (!length)
            putchar_unlocked(*text++);
        for (; length; length--)
            printf("\\x%02x", (unsigned char)*text++);
    }
}

static void put_csv_text(const char *text)
{
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@", first);
    /* Some spreadsheets split at semicolons. */
    const char *quote = formula || strpbrk(text, "\",;") ? "\"" : "";

    printf("%s%s", quote, formula ? "'" : "");
    put_escaped(text, "", true);
    fputs(quote, stdout);
}

static void put_text(const struct layout *layout, const char *text)
{
    if (layout->format == FORMAT_PARSABLE) {
        put_escaped(text, layout->delimiter, false);
    } else if (layout->format == FORMAT_CSV) {
        put_csv_text(text);
    } else {
        json_t *string = json_string(text);
        json_dumpf(string ? string : json_null(), stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        json_decref(string);
    }
}

static void put_value(const struct layout *layout, const struct column *column,
                      const struct value *value)
{
    if (value->type == VALUE_TEXT)
        put_text(layout, value->text);
    else if (!isfinite(value_number(value)))
        fputs(layout->format == FORMAT_JSON ? "null" : "", stdout);
    else if (column->flags & COLUMN_AS_SACCT && layout->format == FORMAT_PARSABLE)
        put_text(layout, format_as_sacct(layout, column, value_number(value)).text);
    else if (column->type == COLUMN_MOMENT)
        put_text(layout, format_moment(value_number(value)).text);
    else if (value->type == VALUE_INTEGER)
        printf("%" PRId64, value->integer);
    else
        fputs(format_exact(value->real).text, stdout);
}

/* The heading, if there are no cells. */
static void put_line(const struct layout *layout, const struct cell *cells)
{
    const char *delimiter = layout->format == FORMAT_CSV ? "," : layout->delimiter;

    EACH (field, layout->fields) {
        const struct column *column = &layout->view->columns[field->column];
        if (field > layout->fields.items)
            fputs_unlocked(delimiter, stdout);
        if (cells)
            put_value(layout, column, &cells[field->column].value);
        else
            fputs(column->name, stdout);
    }
    if (layout->delimiter_at_end)
        fputs_unlocked(delimiter, stdout);
    putchar_unlocked('\n');
}

static void put_object(const struct layout *layout, const struct cell *cells)
{
    EACH (field, layout->fields) {
        const struct column *column = &layout->view->columns[field->column];
        printf("%s\"%s\": ", field == layout->fields.items ? "{" : ", ", column->name);
        put_value(layout, column, &cells[field->column].value);
    }
    putchar_unlocked('}');
}

void exact_begin(const struct layout *layout)
{
    if (layout->format == FORMAT_JSON)
        putchar('[');
    else if (layout->heading)
        put_line(layout, NULL);
}

void exact_row(const struct layout *layout, const struct cell *cells, bool first)
{
    if (layout->format != FORMAT_JSON) {
        put_line(layout, cells);
        return;
    }
    fputs_unlocked(first ? "\n" : ",\n", stdout);
    put_object(layout, cells);
}

void exact_end(const struct layout *layout)
{
    if (layout->format == FORMAT_JSON)
        puts("\n]");
}

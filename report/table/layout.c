#include "report/table/layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "report/text/text.h"

enum { WIDEST_FIELD = 1000, MOST_FIELDS = 1000, DEFAULT_TOP = 20 };

enum format layout_format(const struct call *call)
{
    if (call_option(call, "json"))
        return FORMAT_JSON;
    if (call_option(call, "csv"))
        return FORMAT_CSV;
    if (call_option(call, "parsable") || call_option(call, "parsable2"))
        return FORMAT_PARSABLE;
    return FORMAT_PEOPLE;
}

/* As in sacct, the start of a name is enough, and the first such field is meant. */
static int find_column(struct call *call, const struct layout *layout, const char *name,
                       size_t *column)
{
    const struct column *columns = layout->view->columns;

    for (*column = 0; *column < layout->column_count; ++*column)
        if (strcasecmp(columns[*column].name, name) == 0)
            return 0;
    for (*column = 0; *name && *column < layout->column_count; ++*column)
        if (strncasecmp(columns[*column].name, name, strlen(name)) == 0)
            return 0;
    return call_fail(call, STATUS_USAGE, "unknown field \"%s\"; --helpformat lists the fields",
                     name);
}

/* Adds the columns that have any of the flags; all of them for no flags. */
static void add_flagged(struct call *call, struct layout *layout, unsigned flags, int width)
{
    for (size_t i = 0; i < layout->column_count; i++)
        if (!flags || layout->view->columns[i].flags & flags)
            *LIST_ADD(&call->arena, &layout->fields) = (struct field){ i, width };
}

static int add_named(struct call *call, struct layout *layout, char *item)
{
    const char *name = strsep(&item, "%");
    char *end = NULL;
    long width = item ? strtol(item, &end, 10) : 0;

    if (item && (end == item || *end || width < -WIDEST_FIELD || width > WIDEST_FIELD))
        return call_fail(
            call, STATUS_USAGE,
            "\"%s\" is not a width; write %s%%20, or %s%%-20 to align left (at most %d)", item,
            name, name, WIDEST_FIELD);
    if (strcasecmp(name, "ALL") == 0) {
        add_flagged(call, layout, 0, (int)width);
        return 0;
    }
    struct field *field = LIST_ADD(&call->arena, &layout->fields);
    field->width = (int)width;
    return find_column(call, layout, name, &field->column);
}

static int add_list(struct call *call, struct layout *layout, const char *list)
{
    for (char **item = text_split(&call->arena, list); *item; item++) {
        int status = add_named(call, layout, *item);
        if (status)
            return status;
        if (layout->fields.count > MOST_FIELDS)
            return call_fail(call, STATUS_USAGE, "more than %d fields", MOST_FIELDS);
    }
    if (!layout->fields.count)
        return call_fail(call, STATUS_USAGE, "no field given; --helpformat lists the fields");
    return 0;
}

static int choose_fields(struct call *call, struct layout *layout)
{
    const char *variable = layout->view->format_variable;
    const char *preset = variable ? getenv(variable) : NULL;
    const char *list = call_option(call, "format");

    if (call_option(call, "long"))
        add_flagged(call, layout, 0, 0);
    else if (call_option(call, "brief"))
        add_flagged(call, layout, COLUMN_BRIEF, 0);
    if (list)
        return add_list(call, layout, list);
    if (layout->fields.count)
        return 0;
    if (layout->format == FORMAT_JSON) {
        add_flagged(call, layout, 0, 0);
        return 0;
    }
    if (preset && *preset) {
        int status = add_list(call, layout, preset);
        return status ? call_fail(call, status, "%s: %s", variable, call->err.text) : 0;
    }
    unsigned several = call->overview.worlds > 1 ? COLUMN_SEVERAL : 0;
    add_flagged(call, layout, COLUMN_DEFAULT | COLUMN_SPARE | several, 0);
    layout->fit_screen = true;
    return 0;
}

static int choose_order(struct call *call, struct layout *layout)
{
    const char *list = call_option(call, "sort");

    if (!list && layout->top) {
        list = layout->view->top_by;
        layout->order_is_ours = true;
    }
    for (char **item = text_split(&call->arena, list ? list : ""); *item; item++) {
        struct top_key *key = LIST_ADD(&call->arena, &layout->order);
        key->descending = **item == '-';
        int status = find_column(call, layout, *item + strspn(*item, "+-"), &key->column);
        if (status)
            return status;
    }
    return 0;
}

static int choose_top(struct call *call, struct layout *layout)
{
    const char *text = call_option(call, "top");
    int64_t top = 0;

    if (!text && layout->format == FORMAT_PEOPLE && layout->view->top_by) {
        top = DEFAULT_TOP;
        layout->top_is_ours = true;
    }
    if (text && strcasecmp(text, "all") != 0 && call_option_number(call, "top", 0, INT32_MAX, &top))
        return call_fail(call, STATUS_USAGE, "--top takes a number of rows or \"all\", not \"%s\"",
                         text);
    layout->top = (size_t)top;
    return 0;
}

static int check_format(struct call *call, const struct layout *layout)
{
    int formats = !!call_option(call, "json") + !!call_option(call, "csv") +
                  (call_option(call, "parsable") || call_option(call, "parsable2"));
    bool plain = *layout->delimiter;

    if (formats > 1)
        return call_fail(call, STATUS_USAGE, "choose one of --json, --csv and -p or -P");
    for (const char *letter = layout->delimiter; *letter; letter++)
        plain &= isascii(*letter) && *letter != '\n';
    if (!plain)
        return call_fail(call, STATUS_USAGE,
                         "--delimiter takes ASCII characters other than a newline");
    return 0;
}

int layout_choose(struct call *call, const struct view *view, size_t top, struct layout *layout)
{
    const char *delimiter = call_option(call, "delimiter");
    const char *unit = call_option(call, "units");

    *layout = (struct layout){
        .view = view,
        .top = top,
        .format = layout_format(call),
        .heading = !call_option(call, "noheader"),
        .delimiter = delimiter ? delimiter : "|",
        .delimiter_at_end = call_option(call, "parsable") && !call_option(call, "parsable2"),
        .unit = (char)(unit ? *unit : 0),
        .convert = !call_option(call, "noconvert"),
    };
    while (view->columns[layout->column_count].name)
        layout->column_count++;

    int status = check_format(call, layout);
    if (!status)
        status = choose_fields(call, layout);
    if (!status && !top)
        status = choose_top(call, layout);
    return status ? status : choose_order(call, layout);
}

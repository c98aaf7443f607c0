#include <string.h>

#include "common/files.h"
#include "report/manual/manual.h"

/* From this many on, fields that an earlier view has in the same order are named as a range. */
enum { SHORTEST_RANGE = 4 };

static const char INTRODUCTION[] =
    "# Fields\n\n"
    "Every field that `-o` and `--sort` take, in order; `--helpformat` lists them too. Default "
    "fields are in bold.\nA name that ends in Bytes, Time or Pct is in bytes, seconds or percent. "
    "Other fields without a unit are text.\n"
    "`make fields` writes this page from the command's own tables.";

static const char *const units[] = {
    [COLUMN_TEXT] = "text",   [COLUMN_INTEGER] = "number",  [COLUMN_COUNT] = "count",
    [COLUMN_BYTES] = "bytes", [COLUMN_SECONDS] = "seconds", [COLUMN_PERCENT] = "percent",
    [COLUMN_REAL] = "number", [COLUMN_MOMENT] = "date",     [COLUMN_ELAPSED] = "seconds",
};

struct views {
    const struct view **items;
    size_t count, capacity;
};

/* Some columns in a row that an earlier view has too. */
struct match {
    const struct view *view;
    size_t length;
};

static const char *implied_unit(const char *name)
{
    if (has_suffix(name, "Bytes"))
        return "bytes";
    if (has_suffix(name, "Time"))
        return "seconds";
    return has_suffix(name, "Pct") ? "percent" : "text";
}

static bool is_default(const struct column *column)
{
    return column->flags & (COLUMN_DEFAULT | COLUMN_SPARE);
}

static bool is_same(const struct column *one, const struct column *other)
{
    return one->name && other->name && strcmp(one->name, other->name) == 0 &&
           one->type == other->type && strcmp(one->help, other->help) == 0;
}

static const struct column *find_same(const struct view *view, const struct column *column)
{
    for (const struct column *other = view->columns; other->name; other++)
        if (is_same(column, other))
            return other;
    return NULL;
}

/* The most columns from this one on that one earlier view has; for a range, in the same order. */
static struct match longest_match(const struct views *earlier, const struct column *first,
                                  bool as_range)
{
    struct match best = { 0 };

    EACH (view, *earlier) {
        const struct column *theirs = find_same(*view, first);
        size_t length = 0;
        while (theirs && (as_range ? is_same(&first[length], &theirs[length]) &&
                                         is_default(&first[length]) == is_default(&theirs[length])
                                   : find_same(*view, &first[length]) != NULL))
            length++;
        if (length > best.length)
            best = (struct match){ *view, length };
    }
    return best;
}

static void put_name(const struct column *column)
{
    const char *mark = is_default(column) ? "**" : "";

    printf("%s%s%s", mark, column->name, mark);
}

static void put_description(const struct column *column)
{
    put_name(column);
    if (strcmp(units[column->type], implied_unit(column->name)) != 0)
        printf(" (%s)", units[column->type]);
    fputs(": ", stdout);
    for (const char *letter = column->help; *letter; letter++)
        printf("%s%c", strchr("*<\\", *letter) ? "\\" : "", *letter);
}

static size_t count_words(const char *text)
{
    size_t count = 1;

    for (; *text; text++)
        count += *text == ' ';
    return count;
}

/* Prints an item for one or more columns, and returns how many. */
static size_t put_item(const struct views *earlier, const struct column *first)
{
    const struct match range = longest_match(earlier, first, true);
    const struct match match = longest_match(earlier, first, false);
    const bool is_range = range.length >= SHORTEST_RANGE;

    /* A reference that is no shorter than the description would only send the reader away. */
    if (!match.length ||
        (match.length == 1 && count_words(first->help) <= count_words(match.view->title) + 2)) {
        put_description(first);
        return 1;
    }
    put_name(first);
    if (is_range) {
        fputs(" to ", stdout);
        put_name(&first[range.length - 1]);
    }
    for (size_t i = 1; !is_range && i < match.length; i++) {
        fputs(", ", stdout);
        put_name(&first[i]);
    }
    printf(": see `%s`", (is_range ? range : match).view->title);
    return (is_range ? range : match).length;
}

static void put_views(struct arena *arena, struct views *earlier, const struct command *command)
{
    for (const struct view *const *view = command->views; view && *view; view++) {
        printf("\n## %s\n\n", (*view)->title);
        for (const struct column *column = (*view)->columns; column->name; putchar('\n')) {
            fputs("- ", stdout);
            column += put_item(earlier, column);
        }
        *LIST_ADD(arena, earlier) = *view;
    }
}

void manual_write_fields(struct arena *arena)
{
    struct views earlier = { 0 };

    puts(INTRODUCTION);
    put_views(arena, &earlier, &command_list);
    for (size_t i = 0; commands[i]; i++)
        if (commands[i] != &command_list)
            put_views(arena, &earlier, commands[i]);
}

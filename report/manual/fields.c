#include <string.h>

#include "report/manual/manual.h"

static const char *const units[] = {
    [COLUMN_TEXT] = "text",   [COLUMN_INTEGER] = "number",  [COLUMN_COUNT] = "count",
    [COLUMN_BYTES] = "bytes", [COLUMN_SECONDS] = "seconds", [COLUMN_PERCENT] = "percent",
    [COLUMN_REAL] = "number", [COLUMN_MOMENT] = "date",     [COLUMN_ELAPSED] = "seconds",
};

static void put_view(const struct view *view)
{
    printf("\n## mpiacct %s\n\n| Field | Unit | Meaning |\n|---|---|---|\n", view->title);
    for (const struct column *column = view->columns; column->name; column++) {
        const char *mark = column->flags & (COLUMN_DEFAULT | COLUMN_SPARE) ? "**" : "";
        printf("| %s%s%s | %s | ", mark, column->name, mark, units[column->type]);
        for (const char *letter = column->help; *letter; letter++)
            printf("%s%c", strchr("|*<\\", *letter) ? "\\" : "", *letter);
        puts(" |");
    }
}

static void put_views(const struct command *command)
{
    for (size_t i = 0; command->views && command->views[i]; i++)
        put_view(command->views[i]);
}

void manual_write_fields(void)
{
    puts(
        "# Fields\n\n"
        "Every field that `-o` and `--sort` take, as `--helpformat` lists them. Default fields are "
        "in bold.\n`make fields` writes this page from the command's own tables.");
    put_views(&command_list);
    for (size_t i = 0; commands[i]; i++)
        if (commands[i] != &command_list)
            put_views(commands[i]);
}

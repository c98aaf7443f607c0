#include <string.h>

#include "common/config.h"
#include "report/cli/help.h"
#include "report/cli/options.h"
#include "report/manual/manual.h"
#include "report/sacct/alone.h"

/* Prints text as scdoc must have it to show it as it is. */
static void put(const char *indent, const char *text)
{
    for (bool starts_line = true; *text; text++) {
        if (*text == '\n') {
            fputs("\n\n", stdout);
            starts_line = true;
            continue;
        }
        if (starts_line)
            fputs(indent, stdout);
        if (strchr("*_\\", *text) || (starts_line && strchr("-.#;[|]`", *text)))
            putchar('\\');
        putchar(*text);
        starts_line = false;
    }
}

static void put_term(const char *term, const char *help)
{
    putchar('*');
    put("", term);
    fputs("*\n", stdout);
    put("\t", help);
    fputs("\n\n", stdout);
}

/* A list of choices that fills a line needs places to break. */
static const char *breakable(struct arena *arena, const char *term)
{
    enum { LONGEST_WORD = 70 };
    const char *text = "";

    if (strlen(term) <= LONGEST_WORD)
        return term;
    for (; *term; term++)
        text = arena_printf(arena, "%s%c%s", text, *term, *term == '|' ? " " : "");
    return text;
}

static void put_options(struct arena *arena, const struct command_option *options)
{
    for (; options && options->name; options++)
        put_term(breakable(arena, help_option(arena, options)),
                 arena_printf(arena, "%s%s", options->flags & OPTION_ALIAS ? "the same as --" : "",
                              options->help));
}

static void put_shared_options(const struct command *command)
{
    const char *lead = "Takes the options under ";

    for (const struct option_set *set = option_sets; set->title; set++)
        if (command->takes & set->group) {
            printf("%s_%s_", lead, set->title);
            lead = ", ";
        }
    if (*lead == ',')
        fputs(".\n\n", stdout);
}

static void put_fields(const struct view *view)
{
    fputs("Fields of *", stdout);
    put("", view->title);
    fputs("*:", stdout);
    for (const struct column *column = view->columns; column->name; column++)
        printf(" %s", column->name);
    fputs("\n\n", stdout);
}

static void put_command(struct arena *arena, const struct command *command)
{
    printf("## %s%s%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    put("", command->description ? command->description : command->summary);
    fputs("\n\n", stdout);
    put_shared_options(command);
    put_options(arena, command->options);
    for (size_t i = 0; command->views && command->views[i]; i++)
        put_fields(command->views[i]);
    for (const struct example *example = command->examples; example && example->line; example++)
        put_term(arena_printf(arena, "$ %s", example->line), example->help);
}

static void put_commands(struct arena *arena)
{
    put_command(arena, &command_list);
    for (size_t i = 0; commands[i]; i++)
        if (commands[i] != &command_list)
            put_command(arena, commands[i]);
}

static void put_option_sets(struct arena *arena)
{
    for (const struct option_set *set = option_sets; set->title; set++) {
        printf("## %s\n\n", set->title);
        put_options(arena, set->options);
    }
}

static void put_sacct_only(struct arena *arena)
{
    fputs("These fields are sacct's alone:", stdout);
    for (const char *const *field = sacct_only_fields; *field; field++)
        printf(" %s", *field);
    fputs("\n\nSo are these options:\n\n", stdout);
    for (const struct sacct_only_option *option = sacct_only_options; option->way_out; option++)
        put_term(option->name
                     ? help_option(arena, &(struct command_option){ option->name, option->letter })
                     : arena_printf(arena, "-%c", option->letter),
                 option->way_out);
}

static void put_keys(struct arena *arena)
{
    static const char *const values[] = {
        [CONFIG_PATH] = "PATH",        [CONFIG_ADDRESS] = "HOST:PORT", [CONFIG_NAME] = "NAME",
        [CONFIG_LIST] = "LIST",        [CONFIG_SWITCH] = "on|off",     [CONFIG_BYTES] = "SIZE",
        [CONFIG_DURATION] = "SECONDS", [CONFIG_DAYS] = "DAYS",
    };

    for (const struct config_key *key = config_keys; key->name; key++)
        put_term(arena_printf(arena, "%s=%s", key->name, values[key->type]),
                 arena_printf(arena, "%s. Default: %s.", key->help,
                              *key->fallback ? key->fallback : "none"));
}

void manual_write_page(struct arena *arena, FILE *source)
{
    char *line = NULL;

    for (size_t size = 0; getline(&line, &size, source) > 0;) {
        if (strcmp(line, "; COMMANDS\n") == 0)
            put_commands(arena);
        else if (strcmp(line, "; OPTIONS\n") == 0)
            put_option_sets(arena);
        else if (strcmp(line, "; SACCT\n") == 0)
            put_sacct_only(arena);
        else if (strcmp(line, "; KEYS\n") == 0)
            put_keys(arena);
        else
            fputs(line, stdout);
    }
    free(line);
}

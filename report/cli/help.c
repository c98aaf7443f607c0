#include "report/cli/help.h"

#include <string.h>

#include "report/cli/options.h"
#include "report/text/text.h"

enum { OPTION_WIDTH = 24, COMMAND_WIDTH = 12, FIELD_WIDTH = 18 };

const char *help_usage(struct arena *arena, const struct command *command)
{
    return arena_printf(arena, "mpiacct %s [OPTION...]%s%s",
                        command == &command_list ? "[COMMAND]" : command->name,
                        command->operands ? " " : "", command->operands ? command->operands : "");
}

const char *help_option(struct arena *arena, const struct command_option *option)
{
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";

    if (option->flags & OPTION_MAY_LACK_VALUE)
        return arena_printf(arena, "%s--%s[=%s]", letter, option->name, option->argument);
    return arena_printf(arena, "%s--%s%s%s", letter, option->name, option->argument ? "=" : "",
                        option->argument ? option->argument : "");
}

/* A term that is too long for its column gets a line of its own. */
static void print_term(struct arena *arena, const char *term, int width, const char *help)
{
    if (strlen(term) >= (size_t)width) {
        printf("  %s\n", term);
        term = "";
    }
    text_wrap(stdout, arena_printf(arena, "  %-*s", width, term), help);
}

/* Prints a set of shared options, without those that the command overrides. */
static void print_options(struct arena *arena, const char *title,
                          const struct command_option *options, const struct option_list *taken)
{
    printf("\n%s:\n", title);
    for (; options->name; options++)
        EACH (option, *taken) {
            if (option->help != options->help || option->name != options->name ||
                option->flags & OPTION_ALIAS)
                continue;
            const char *term = arena_printf(arena, "%s%s", option->letter ? "" : "    ",
                                            help_option(arena, option));
            print_term(arena, term, OPTION_WIDTH, option->help);
        }
}

static void print_commands(struct arena *arena)
{
    static const struct {
        enum question question;
        const char *words;
    } headings[] = {
        { ASKS_WHAT_RAN, "Which jobs ran, and why was one slow?" },
        { ASKS_WHERE, "Where did its time and bytes go?" },
        { ASKS_NETWORK, "Was it the network, or the placement?" },
        { ASKS_COMPARISON, "How does it compare with other runs?" },
        { ASKS_SITE, "How is the site doing?" },
        { ASKS_IN_AND_OUT, "How does data get in and out?" },
    };

    printf("\nCommands, each with its own --help:\n");
    for (size_t group = 0; group < LENGTH(headings); group++) {
        printf("\n%s\n", headings[group].words);
        for (size_t i = 0; commands[i]; i++)
            if (commands[i]->question == headings[group].question)
                print_term(arena, commands[i]->name, COMMAND_WIDTH, commands[i]->summary);
    }
}

static void print_examples(const struct example *examples)
{
    printf("\nExamples:\n");
    for (; examples->line; examples++) {
        printf("  %s\n", examples->line);
        text_wrap(stdout, "      ", examples->help);
    }
}

void help_print(struct arena *arena, const struct command *command)
{
    struct option_list taken = options_of(arena, command);

    printf("Usage: %s\n\n", help_usage(arena, command));
    text_wrap(stdout, "", command->description ? command->description : command->summary);
    if (command == &command_list)
        print_commands(arena);
    if (command->examples)
        print_examples(command->examples);
    if (command->options)
        print_options(arena, "Options", command->options, &taken);
    for (const struct option_set *set = option_sets; set->title; set++)
        if (!set->group || command->takes & set->group)
            print_options(arena, set->title, set->options, &taken);
}

void help_print_fields(struct arena *arena, const struct command *command)
{
    for (size_t i = 0; command->views && command->views[i]; i++) {
        const struct view *view = command->views[i];
        if (command->views[1])
            printf("%smpiacct %s:\n", i ? "\n" : "", view->title);
        for (const struct column *column = view->columns; column->name; column++)
            print_term(arena, column->name, FIELD_WIDTH, column->help);
    }
}

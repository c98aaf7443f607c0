#include <string.h>

#include "report/cli/options.h"
#include "report/manual/manual.h"

static void put_options(struct arena *arena, const struct command *command)
{
    struct option_list options = options_of(arena, command);

    fputs("        options=(", stdout);
    EACH (option, options) {
        const char *argument = option->argument ? option->argument : "";
        printf(" [--%s]='%s'", option->name, argument);
        if (option->letter)
            printf(" [-%c]='%s'", option->letter, argument);
    }
    puts(" )");
}

static void put_fields(const struct command *command)
{
    fputs("        fields='", stdout);
    for (size_t i = 0; command->views && command->views[i]; i++)
        for (const struct column *column = command->views[i]->columns; column->name; column++)
            printf("%s ", column->name);
    puts("'");
}

void manual_write_words(struct arena *arena)
{
    fputs("_mpiacct_words() {\n    commands='", stdout);
    for (size_t i = 0; commands[i]; i++)
        printf("%s ", commands[i]->name);
    puts("'\n    case $1 in");
    for (size_t i = 0; commands[i]; i++) {
        printf("    %s)\n", commands[i]->name);
        put_options(arena, commands[i]);
        put_fields(commands[i]);
        printf("        operands='%s' ;;\n", commands[i]->operands ? commands[i]->operands : "");
    }
    puts("    esac\n}");
}

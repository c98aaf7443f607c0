#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "report/cli/options.h"
#include "report/sacct/alone.h"

/* What getopt returns for a long option is this plus its place in the list. */
enum { FIRST_LONG = 256 };

struct parser {
    struct option_list options;
    LIST(struct option) long_options;
    char *letters;
};

static void add_long_option(struct arena *arena, struct parser *parser, const char *name,
                            const struct command_option *option)
{
    const int value = option->flags & OPTION_MAY_LACK_VALUE ? optional_argument : required_argument;

    *LIST_ADD(arena, &parser->long_options) =
        (struct option){ name, option->argument ? value : no_argument, NULL,
                         FIRST_LONG + (int)(option - parser->options.items) };
}

/* The one option that a shortened name meant before the later ones came; or NULL. */
static const struct command_option *earlier_meaning(const struct parser *parser, const char *name,
                                                    size_t length)
{
    const struct command_option *meant = NULL;
    size_t count = 0;

    EACH (option, parser->options)
        if (!(option->flags & OPTION_LATER) && strncmp(option->name, name, length) == 0) {
            meant = option;
            count++;
        }
    return count == 1 ? meant : NULL;
}

/* getopt takes a whole name before a shortened one, so --ver is entered as a name of --version. */
static void keep_shortened_names(struct arena *arena, struct parser *parser)
{
    EACH (later, parser->options)
        for (size_t length = 1; later->flags & OPTION_LATER && later->name[length]; length++) {
            const struct command_option *meant = earlier_meaning(parser, later->name, length);
            if (meant)
                add_long_option(arena, parser, arena_text(arena, later->name, length), meant);
        }
}

static struct parser start_parser(struct arena *arena, const struct command *command,
                                  bool stop_at_operand)
{
    struct parser parser = { .options = options_of(arena, command) };

    parser.letters = arena_printf(arena, "%s:", stop_at_operand ? "+" : "");
    EACH (option, parser.options) {
        add_long_option(arena, &parser, option->name, option);
        if (option->letter)
            parser.letters = arena_printf(arena, "%s%c%s", parser.letters, option->letter,
                                          option->argument ? ":" : "");
    }
    keep_shortened_names(arena, &parser);
    *LIST_ADD(arena, &parser.long_options) = (struct option){ 0 };
    optind = 0;
    return parser;
}

static int next_option(const struct parser *parser, int argc, char **argv)
{
    return getopt_long(argc, argv, parser->letters, parser->long_options.items, NULL);
}

static const struct command_option *option_for(const struct parser *parser, int code)
{
    if (code >= FIRST_LONG)
        return &parser->options.items[code - FIRST_LONG];
    EACH (option, parser->options)
        if (code && option->letter == code)
            return option;
    return NULL;
}

/* The command is the first operand, so that "mpiacct --db FILE comms" works too. */
static int take_command(struct call *call, int *argc, char **argv)
{
    struct parser parser = start_parser(&call->arena, &command_list, true);

    call->command = &command_list;
    while (next_option(&parser, *argc, argv) != -1)
        continue;
    if (optind >= *argc)
        return 0;
    if (strcmp(argv[optind], "help") == 0) {
        argv[optind] = arena_printf(&call->arena, "--help");
        return take_command(call, argc, argv);
    }
    for (size_t i = 0; commands[i]; i++) {
        if (strcasecmp(commands[i]->name, argv[optind]) != 0)
            continue;
        call->command = commands[i];
        memmove(&argv[optind], &argv[optind + 1], (size_t)(*argc - optind) * sizeof *argv);
        --*argc;
        return 0;
    }
    if (optind > 1 || strspn(argv[1], "0123456789") > 0)
        return 0;
    return call_fail(call, STATUS_USAGE, "unknown command \"%s\"; --help lists the commands",
                     argv[1]);
}

/* The choice as the option spells it, or NULL. */
static const char *find_choice(struct arena *arena, const char *choices, const char *argument)
{
    for (char *rest = arena_printf(arena, "%s", choices); rest;) {
        const char *choice = strsep(&rest, "|");
        if (strcasecmp(choice, argument) == 0)
            return choice;
    }
    return NULL;
}

static int keep_option(struct call *call, const struct command_option *option, const char *argument)
{
    const char *name = option->flags & OPTION_ALIAS ? option->help : option->name;
    const char *earlier = call_option(call, name);
    const char *value = option->argument && argument ? argument : "";

    if (option->argument && argument && strchr(option->argument, '|')) {
        value = find_choice(&call->arena, option->argument, argument);
        if (!value)
            return call_fail(call, STATUS_USAGE, "--%s takes one of %s, not \"%s\"", option->name,
                             option->argument, argument);
    }
    /* As in sacct, "-j 1 -j 2" is "-j 1,2". */
    if (earlier && option->argument && strcmp(option->argument, "LIST") == 0)
        value = arena_printf(&call->arena, "%s,%s", earlier, value);
    /* A file's name need not be UTF-8. */
    json_object_set_new(call->options, name, json_string_nocheck(value));
    return 0;
}

static const char *help_command(struct call *call)
{
    if (call->command == &command_list)
        return "mpiacct --help";
    return arena_printf(&call->arena, "mpiacct %s --help", call->command->name);
}

/* True for a long option that getopt refused as ambiguous. */
static bool starts_any_name(const struct parser *parser, const char *word)
{
    const char *name = word + strlen("--");

    EACH (option, parser->options)
        if (word[1] == '-' && strncmp(option->name, name, strcspn(name, "=")) == 0)
            return true;
    return false;
}

static int refuse_option(struct call *call, const struct parser *parser, const char *word)
{
    const struct command_option *option = option_for(parser, optopt);

    if (option && option->argument)
        return call_fail(call, STATUS_USAGE, "--%s needs its %s: %s%s", option->name,
                         option->argument, option->flags & OPTION_ALIAS ? "see --" : "",
                         option->help);
    if (option)
        return call_fail(call, STATUS_USAGE, "--%s takes no value", option->name);
    if (optopt)
        word = arena_printf(&call->arena, "-%c", optopt);
    if (call->command->takes & TAKES_FILTERS && !starts_any_name(parser, word) &&
        sacct_explain_option(call, word))
        return STATUS_USAGE;
    return call_fail(call, STATUS_USAGE, "unknown or ambiguous option %s; \"%s\" lists the options",
                     word, help_command(call));
}

static int refuse_operand(struct call *call, const char *word)
{
    bool is_job = strspn(word + (*word == 'L'), "0123456789") > 0 || strcmp(word, "last") == 0;

    if (is_job && call->command->takes & TAKES_FILTERS)
        return call_fail(call, STATUS_USAGE, "unexpected \"%s\"; to name a job, write -j %s", word,
                         word);
    return call_fail(call, STATUS_USAGE, "unexpected \"%s\"; \"%s\" shows the usage", word,
                     help_command(call));
}

int options_parse(struct call *call, int argc, char **argv)
{
    int status = take_command(call, &argc, argv);
    if (status)
        return status;

    struct parser parser =
        start_parser(&call->arena, call->command, call->command->takes & TAKES_PROGRAM);
    for (int code; (code = next_option(&parser, argc, argv)) != -1;) {
        const struct command_option *option = option_for(&parser, code);
        status = option ? keep_option(call, option, optarg)
                        : refuse_option(call, &parser, argv[optind - 1]);
        if (status)
            return status;
    }
    call->operands = argv + optind;
    call->operand_count = (size_t)(argc - optind);
    if (call->operand_count && !call->command->operands)
        return refuse_operand(call, call->operands[0]);
    return 0;
}

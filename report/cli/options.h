/* The command line: the options that commands share, and its parser. */
#pragma once

#include "report/cli/command.h"

struct option_set {
    unsigned group; /* enum option_group; 0 for what every command takes */
    const char *title;
    const struct command_option *options;
};

/* Ends with a zeroed item. */
extern const struct option_set option_sets[];

struct option_list {
    struct command_option *items;
    size_t count, capacity;
};

/* The command's own options, then the shared ones that it does not override. */
struct option_list options_of(struct arena *arena, const struct command *command);

/* Sets the call's command, options and operands. Reorders argv. Returns a status. */
int options_parse(struct call *call, int argc, char **argv);

/* --help. */
#pragma once

#include "report/cli/command.h"

void help_print(struct arena *arena, const struct command *command);

/* "mpiacct import [OPTION...] FILE..." */
const char *help_usage(struct arena *arena, const struct command *command);

/* "-j, --jobs=LIST" */
const char *help_option(struct arena *arena, const struct command_option *option);

/* --helpformat */
void help_print_fields(struct arena *arena, const struct command *command);

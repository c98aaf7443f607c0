#include "report/cli/command.h"

const struct command *const commands[] = {
#define ENTRY(name) &command_##name,
#include "report/commands.def"
#undef ENTRY
    NULL
};

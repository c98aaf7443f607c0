/*
 * A subcommand of mpiacct. report/commands/NAME.c defines "const struct command command_NAME",
 * which is all that registers it. Parsing, --help, the man page and completion follow from it.
 */
#pragma once

#include "report/call/call.h"
#include "report/table/table.h"

/* Sets of the options in report/cli/options.c. */
enum option_group {
    TAKES_SOURCE = 1 << 0,  /* --db, --conf, --local */
    TAKES_FILTERS = 1 << 1, /* -j, -u, -a, -A, -r, -q, -s, -N, --name, -M, -D, -S, -E, ... */
    TAKES_FORMATS = 1 << 2, /* -o, -e, -b, -l, -n, -p, -P, --json, --csv, --sort, --top, ... */
    TAKES_LIVE = 1 << 3,    /* --live */
    TAKES_PROGRAM = 1 << 4, /* the first operand ends the options */
    TAKES_REPORT = TAKES_SOURCE | TAKES_FILTERS | TAKES_FORMATS,
};

/* The heading under which --help lists a command; report/cli/help.c has their words and order. */
enum question {
    ASKS_WHERE, /* where in one job the time and the bytes went */
    ASKS_WHAT_RAN,
    ASKS_NETWORK,
    ASKS_COMPARISON,
    ASKS_SITE,
    ASKS_IN_AND_OUT,
};

enum option_flag {
    /* Added after a release: a shortened name that meant another option then still does. */
    OPTION_LATER = 1 << 0,
    OPTION_MAY_LACK_VALUE = 1 << 1, /* without "=VALUE", the value is "" */
    OPTION_ALIAS = 1 << 2, /* only another spelling: help is the name of the option that it means */
};

struct command_option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* "FILE", or choices such as "rank|node", which are enforced; or NULL */
    const char *help;     /* lower case, without a full stop */
    unsigned flags;       /* enum option_flag */
};

struct example {
    const char *line, *help;
};

/* Each array ends with a zeroed item, and may be NULL. */
struct command {
    const char *name;
    const char *summary; /* at most 64 characters, lower case, without a full stop */
    enum question question;
    const char *operands;    /* "FILE..."; if NULL, operands are refused */
    const char *description; /* sentences, wrapped when shown; "\n" parts paragraphs */
    unsigned takes;          /* enum option_group */
    const struct command_option *options;
    const struct example *examples;
    const struct view *const *views; /* every table that it can print */
    /* Returns a status (see call.h). If NULL: call_need_mpi, then table_print of the first view. */
    int (*run)(struct call *call);
};

#define ENTRY(name) extern const struct command command_##name;
#include "report/commands.def"
#undef ENTRY

/* In the order of their names; ends with NULL. */
extern const struct command *const commands[];

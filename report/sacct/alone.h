/* The fields and options of sacct, from Slurm 22.05 to 26.05, that mpiacct does not have. */
#pragma once

#include "report/call/call.h"
#include "report/table/table.h"

/* In sacct's order; ends with NULL. */
extern const char *const sacct_only_fields[];

struct sacct_only_option {
    const char *name; /* or NULL */
    char letter;      /* or 0 */
    const char *way_out;
};

/* Ends with a zeroed item. */
extern const struct sacct_only_option sacct_only_options[];

/* If the list of fields has any of those, says so in call->err, and how to get them. */
bool sacct_explain_fields(struct call *call, const struct view *view, const char *list);

/* The same for an option as it was typed: "-B", or "--batch" with or without "=VALUE". */
bool sacct_explain_option(struct call *call, const char *word);

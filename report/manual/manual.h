/* Writes, at build time and to stdout, what else follows from the tables of commands and fields. */
#pragma once

#include <stdio.h>

#include "report/cli/command.h"

/* Copies a man page's scdoc source, with "; COMMANDS", "; OPTIONS", "; SACCT" and "; KEYS" filled
 * in. */
void manual_write_page(struct arena *arena, FILE *source);

/* The reference of fields, in Markdown. */
void manual_write_fields(struct arena *arena);

/* The bash function that tells completion.bash what each command takes. */
void manual_write_words(struct arena *arena);

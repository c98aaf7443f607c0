/* Where a command's one document goes: the file of --output, or else standard output. */
#pragma once

#include "report/call/call.h"

/* Creates or replaces the file. Returns a status. */
int output_open(struct call *call, FILE **out);

/* Fails if anything could not be written to the file; main does the same for standard output. */
int output_close(struct call *call, FILE *out);

/* The tables that GPCNeT and the perftests draw with "+---+" and "| a | b |". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_CELLS = 12 };

struct cells {
    size_t count;
    char *text[MAX_CELLS]; /* trimmed */
};

/* Splits "| a | b |" in place. Returns false if a bar is missing at an end, or cells are too many.
 */
bool cells_split(char *line, struct cells *cells);

/* Whether the line is all '+' and '-', with a '+' at both ends. */
bool is_rule(const char *line);

/* Whether the text is these words and no more, as take_words compares them. */
bool equals_words(const char *text, const char *words);

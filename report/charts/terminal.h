/* What standard output can show. */
#pragma once

#include <stdbool.h>

/* False when piped, under NO_COLOR, on a dumb terminal, or in a locale that is not UTF-8. */
bool terminal_takes_charts(void);

struct terminal_size {
    unsigned columns, lines;
};

/* 80 by 24 where the terminal does not say. */
struct terminal_size terminal_size(void);

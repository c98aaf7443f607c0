#include "collector/import/cells.h"

#include <string.h>

#include "collector/import/lines.h"

bool cells_split(char *line, struct cells *cells)
{
    cells->count = 0;
    if (*line++ != '|')
        return false;
    for (char *bar; cells->count < MAX_CELLS && (bar = strchr(line, '|')); line = bar + 1) {
        *bar = '\0';
        cells->text[cells->count++] = trim(line);
    }
    return cells->count && !*line;
}

bool is_rule(const char *line)
{
    size_t length = strspn(line, "+-");

    return length > 1 && !line[length] && line[0] == '+' && line[length - 1] == '+';
}

bool equals_words(const char *text, const char *words)
{
    return take_words(&text, words) && at_end(text);
}

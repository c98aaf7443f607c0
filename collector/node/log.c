#include "collector/node/log.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum { LINE_SIZE = 1024 };

void node_log(const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    fprintf(stderr, "mpiacct: %s\n", line);
}

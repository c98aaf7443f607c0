#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/parts.h"

/* A list is refused with a message, or else is off or records something. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *list = strndup((const char *)data, size);
    struct error err = { "" };
    unsigned parts;

    if (parts_parse(list, &parts, &err) == 0 ? parts && !(parts & MONITOR_DEFAULT) : !*err.text)
        abort();
    free(list);
    return 0;
}

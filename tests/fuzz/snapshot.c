#include "collector/node/snapshot.h"

#include <stdlib.h>

enum { NODES = 4 };

static int check_size(void *input_size, struct bytes bundle, struct error *err)
{
    if (bundle.size > *(size_t *)input_size)
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *input = fmemopen((void *)data, size, "r");
    struct error err;

    snapshot_read(input, NODES, check_size, &size, &err);
    fclose(input);
    return 0;
}

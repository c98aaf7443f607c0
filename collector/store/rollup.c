#include "collector/store/rollup.h"

int load_rollup(const struct load *load, struct error *err)
{
    (void)load, (void)err;
    return 0;
}

int rollup_update(struct store *store, struct error *err)
{
    (void)store, (void)err;
    return 0;
}

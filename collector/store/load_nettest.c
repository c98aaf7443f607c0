#include "collector/store/load.h"

int load_nettest(const struct load *load, struct error *err)
{
    (void)load;
    (void)err;
    return 0;
}

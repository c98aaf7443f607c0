#include "tests/support/import_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_importer(osu_read, (struct bytes){ data, size });
    return 0;
}

#include "probe/rcache/abi.h"

#include <dlfcn.h>

enum {
    WITH_ALIGNMENTS = UCX_MAX_SETTINGS_OFFSET,
    WITHOUT_ALIGNMENTS = 16,
};

/* Add a release only once tests/rig/ucx-versions.sh passes on it. */
static const struct abi tested[] = {
    { 13, WITH_ALIGNMENTS, .stacked = true },
    { 14, WITH_ALIGNMENTS, .inline_hits = true, .stacked = true },
    { 15, WITH_ALIGNMENTS, .inline_hits = true, .stacked = true },
    { 16, WITH_ALIGNMENTS, .inline_hits = true },
    { 17, WITHOUT_ALIGNMENTS, .inline_hits = true },
    { 18, WITHOUT_ALIGNMENTS, .inline_hits = true },
    { 19, WITHOUT_ALIGNMENTS, .inline_hits = true },
    { 20, WITHOUT_ALIGNMENTS, .inline_hits = true },
    { 22, WITHOUT_ALIGNMENTS, .inline_hits = true },
};

const struct abi *abi_find(unsigned major, unsigned minor)
{
    for (size_t i = 0; i < sizeof tested / sizeof *tested; i++)
        if (major == 1 && minor == tested[i].minor)
            return &tested[i];
    return NULL;
}

/* Each of UCX's tables of operations is static. In the other layout, a number is in its place. */
bool abi_fits(const struct abi *abi, const void *params)
{
    Dl_info module;

    return params && dladdr(abi_settings(abi, params)->operations, &module);
}

/*
 * What precedes the counter changes size with the release and with how it was configured. But it
 * always follows the garbage list, which is empty and so points at itself, and two more zeros.
 */
const size_t *abi_unreleased(const void *cache)
{
    enum { PREVIOUS, NEXT, REGIONS, BYTES, UNRELEASED, LAST_START = 40 };

    for (const word *list = cache; list <= (const word *)cache + LAST_START; list++)
        if (list[PREVIOUS] == (word)list && list[NEXT] == (word)list && list[REGIONS] == 0 &&
            list[BYTES] == 0 && list[UNRELEASED] == 0)
            return &list[UNRELEASED];
    return NULL;
}

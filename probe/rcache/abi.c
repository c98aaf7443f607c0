#include "probe/rcache/abi.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    WITH_ALIGNMENTS = UCX_MAX_SETTINGS_OFFSET,
    WITHOUT_ALIGNMENTS = 16,
};

static const struct abi tested[] = {
#define UCX_RELEASE(...) { __VA_ARGS__ },
#include "common/ucx_releases.def"
#undef UCX_RELEASE
};

const struct abi *abi_find(unsigned major, unsigned minor)
{
    for (size_t i = 0; i < sizeof tested / sizeof *tested; i++)
        if (major == 1 && minor == tested[i].minor)
            return &tested[i];
    return NULL;
}

/*
 * Checks the assumed layout: the operations field must point into a loaded library, as UCX's static
 * tables do. In the other layout, that offset holds an integer.
 */
bool abi_fits(const struct abi *abi, const void *params)
{
    Dl_info module;

    return params && dladdr(abi_settings(abi, params)->operations, &module);
}

/*
 * Finds the counter of unreleased bytes, whose offset depends on UCX's release and configuration.
 * In a new cache it follows the garbage list, which is empty and so points at itself, and two
 * counters that are zero.
 */
const size_t *abi_unreleased(const void *cache)
{
    enum { PREVIOUS, NEXT, REGIONS, BYTES, UNRELEASED, LAST_START = 40 };

    const word *const original = cache, *words = cache;
    word copy[LAST_START + UNRELEASED + 1];
    const struct iovec to = { copy, sizeof copy }, from = { (void *)cache, sizeof copy };

    /* The search passes over padding. Valgrind, which hides the vDSO, allows that only in a copy
     * that the kernel made. */
    if (!getauxval(AT_SYSINFO_EHDR) &&
        process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof copy)
        words = copy;
    for (size_t start = 0; start <= LAST_START; start++) {
        const word *list = &words[start], address = (word)&original[start];
        if (list[PREVIOUS] == address && list[NEXT] == address && list[REGIONS] == 0 &&
            list[BYTES] == 0 && list[UNRELEASED] == 0)
            return &original[start + UNRELEASED];
    }
    return NULL;
}

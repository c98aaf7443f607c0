#include "report/doctor/mounts.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* No text binds or hides a path without naming a directory. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    const char *text = arena_text(&arena, (const char *)data, size);
    bool may_fail;
    int verdicts = apptainer_conf_binds(&arena, text, "/run/mpiacct") +
                   enroot_fstab_binds(&arena, text, "/run/mpiacct", &may_fail) +
                   namespace_conf_hides(&arena, text, "/run/mpiacct");

    if (verdicts && !strchr(text, '/'))
        abort();
    arena_free(&arena);
    return 0;
}

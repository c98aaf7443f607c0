#include <string.h>

#include "store/ends/runs.h"

/* Every run that was read is found again by its id, and one that has ended has an end. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (enum run_source source = FROM_SACCT; source <= FROM_SQUEUE; source++) {
        char *text = strndup((const char *)data, size);
        struct arena arena = { 0 };
        struct runs runs;
        struct error err;

        if (runs_parse(&arena, text, "|", source, &runs, &err) == 0) {
            EACH (run, runs.list) {
                const struct runs own = runs_of_job(&runs, run->job_id);
                if (run < own.list.items || run >= own.list.items + own.list.count ||
                    (run->facts.final && run->facts.end == UNKNOWN))
                    abort();
            }
        }
        arena_free(&arena);
        free(text);
    }
    return 0;
}

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "report/selection/job_id.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What is accepted selects something, within the limit: an empty selection would mean all jobs. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    json_t *select = json_object();
    struct error err;

    if (job_ids_parse(text, select, &err) == 0) {
        size_t count = json_array_size(json_object_get(select, "jobs"));
        if (count > MAX_JOB_IDS || (count == 0) != json_is_true(json_object_get(select, "last")))
            abort();
    }
    json_decref(select);
    free(text);
    return 0;
}

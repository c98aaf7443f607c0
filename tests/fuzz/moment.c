#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "report/selection/moment.h"
#include "report/text/units.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A time that is accepted prints as a text that reads back as the same time. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const time_t now = 1741000000, year_9999 = 253370764800;
    char *text = strndup((const char *)data, size);
    struct error err;
    time_t moment, again;

    setenv("TZ", "UTC", 1);
    unsetenv("SLURM_TIME_FORMAT");
    if (moment_parse(text, now, &moment, &err) == 0 && moment >= 0 && moment < year_9999 &&
        (moment_parse(format_moment((double)moment).text, now, &again, &err) != 0 ||
         again != moment))
        abort();
    free(text);
    return 0;
}

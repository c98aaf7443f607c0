/*
 * usage: synthesize DATABASE [KEY=VALUE...]
 *
 * Stores jobs of tests/support/synthetic.h. The keys are jobs (how many) and those of keys_nth_job.
 */
#include <err.h>

#include "tests/support/keys.h"

int main(int argc, char **argv)
{
    struct error error;

    if (argc < 2)
        errx(2, "usage: synthesize DATABASE [KEY=VALUE...]");
    keys_use(argv + 2);
    struct store *store = store_open(argv[1], STORE_WRITE, 10000, &error);
    if (!store || store_begin(store, &error) != 0)
        errx(1, "%s", error.text);
    for (uint32_t i = 0; i < key_number("jobs", 1); i++) {
        const struct synthetic job = keys_nth_job(i);
        if (synthetic_load(store, &job, &error) != 0)
            errx(1, "%s", error.text);
    }
    if (store_commit(store, &error) != 0)
        errx(1, "%s", error.text);
    store_close(store);
    return 0;
}

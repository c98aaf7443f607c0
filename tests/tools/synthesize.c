/*
 * usage: synthesize DATABASE [KEY=VALUE...]
 *
 * Stores jobs of tests/support/synthetic.h. The keys are jobs (how many) and those of keys_nth_job.
 * With only_node=N it stores only what that node sends, and with only_node=0 the job's facts.
 */
#include <err.h>

#include "tests/support/keys.h"

static int load(struct store *store, const struct synthetic *job, struct error *error)
{
    const uint32_t node = key_number("only_node", 0);
    struct bundle bundle;

    if (!key_text("only_node"))
        return synthetic_load(store, job, error);
    if (node)
        synthetic_node(job, node - 1, &bundle);
    else
        synthetic_job(job, &bundle);
    return load_and_free(store, &bundle, error);
}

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
        if (load(store, &job, &error) != 0)
            errx(1, "%s", error.text);
    }
    if (store_commit(store, &error) != 0)
        errx(1, "%s", error.text);
    store_close(store);
    return 0;
}

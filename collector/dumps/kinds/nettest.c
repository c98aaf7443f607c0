#include "collector/dumps/kind.h"
#include "common/bundle/nettest_file.h"

static int read_run(struct bundle *bundle, const char *file_name, struct bytes file,
                    struct error *err)
{
    struct nettest_run run;

    (void)file_name;
    if (nettest_file_decode(&bundle->arena, file, &run, err) != 0)
        return -1;
    *LIST_ADD(&bundle->arena, &bundle_nettest(bundle)->runs) = run;
    return 0;
}

const struct dump_kind dump_kind_nettest = {
    .suffix = NETTEST_FILE_SUFFIX,
    .max_bytes = NETTEST_FILE_MAX_BYTES,
    .read = read_run,
};

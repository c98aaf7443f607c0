/* The input is tried as a dump of call sites, and as a list of edits to a valid one. */
#include "collector/sites/merge.h"
#include "common/operations.h"
#include "tests/support/dump_fuzz.h"
#include "tests/support/sites_dump.h"
#include "tests/support/synthetic.h"

extern const struct dump_kind dump_kind_sites;

/* The real kind trims only after a node's last dump, and then also runs the namer. */
static int read_and_trim(struct bundle *bundle, const char *name, struct bytes file,
                         struct error *err)
{
    struct sites_section *section = bundle_data(bundle, &data_kind_sites);

    LIST_SORT(&section->stacks, compare_site_keys);
    const int status = dump_kind_sites.read(bundle, name, file, err);
    sites_trim(&bundle->arena, section);
    return status;
}

static void make_valid(struct made_sites *dump)
{
    struct bundle bundle;

    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 1, .ranks_per_node = 1 }, 0, &bundle);
    made_sites_begin(dump, bundle.ranks.items);
    bundle_free(&bundle);
    made_sites_object(dump, 0x1000, 1, "/app");
    made_sites_stack(dump, OP_Wait, (uint64_t[]){ 0x1010 }, 1, 1000)->unsampled_ns = 10;
    made_sites_stack(dump, OP_Wait, (uint64_t[]){ 0x1010, 0x1020, 0x1030 }, 3, 1000);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const queries[] = { "sites/stacks", "sites/places", "sites/stops", NULL };
    static const struct dump_kind kind = { .read = read_and_trim };
    static struct made_sites dump;

    try_dump(&kind, (struct bytes){ data, size }, queries);
    make_valid(&dump);
    const size_t used = dump.header.used;
    edit_dump(&dump, used, (struct bytes){ data, size });
    try_dump(&kind, (struct bytes){ &dump, used }, queries);
    return 0;
}

/* The input is tried as the table of interfaces, as a step's start, and as edits to a valid one. */
#include "collector/usage/ports.h"

#include <string.h>

#include "common/bundle/ports.h"
#include "tests/support/dump_fuzz.h"

/* No path leads anywhere from a folder that is not there, so only the file's own contents count. */
static int read_start(struct bundle *bundle, const char *name, struct bytes file, struct error *err)
{
    ports_add(bundle, &(struct port_places){ "/nonexistent", "/nonexistent" }, file, 1);
    return bundle_find(bundle, &data_kind_ports) ? 0 : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const queries[] = { "nics", "findings/links", NULL };
    static const struct dump_kind kind = { .read = read_start };
    struct ports ports = {
        PORTS_VERSION,
        2,
        .items = { { "mlx5_0:1", "infiniband/mlx5_0/ports/1", .layout = LAYOUT_ROCE },
                   { "eth0", "net/eth0", "mlx5_0", "15b3:101b", LAYOUT_INTERFACE } },
    };
    const struct bytes valid = { &ports, offsetof(struct ports, items[2]) };

    char *table = strndup((const char *)data, size);
    port_read_columns(table, "a", port_layouts[LAYOUT_VIRTUAL].sources,
                      (uint64_t[PORT_MAX_SOURCES]){ 0 });
    free(table);
    try_dump(&kind, (struct bytes){ data, size }, queries);
    edit_dump(&ports, valid.size, (struct bytes){ data, size });
    try_dump(&kind, valid, queries);
    return 0;
}

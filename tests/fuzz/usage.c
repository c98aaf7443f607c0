/* The input is tried as a dump, and as a list of edits to a valid one. */
#include "common/dump/usage.h"

#include "tests/support/dump_fuzz.h"

extern const struct dump_kind dump_kind_usage;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const queries[] = { "list", "ranks", NULL };
    struct {
        struct usage_header header;
        struct usage_socket sockets[2];
    } dump = {
        { USAGE_MAGIC, USAGE_VERSION, sizeof dump.header, sizeof *dump.sockets, 2, .start_ns = 1,
          .cpus = { 5 }, .settings = "UCX_TLS=tcp\nOMP_NUM_THREADS=2\n" },
        { { .peer.address = { 1 }, .sent_bytes = 100, .rate_count = 3 }, { .sent_bytes = 1 } },
    };

    try_dump(&dump_kind_usage, (struct bytes){ data, size }, queries);
    edit_dump(&dump, sizeof dump, (struct bytes){ data, size });
    try_dump(&dump_kind_usage, (struct bytes){ &dump, sizeof dump }, queries);
    return 0;
}

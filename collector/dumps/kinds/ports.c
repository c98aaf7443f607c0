/* Reads the node's RDMA ports at the step's end, and compares them with those at its start. */
#include "collector/usage/ports.h"

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct ports start, end;

    if (!bundle->ranks.count || !dump_peek(directory, PORTS_FILE, &start, sizeof start))
        return;
    /* Nobody saw the step end, so others may have run since. */
    if (moment == DUMPS_FINAL && bundle->step.end_ns == UNKNOWN)
        start.has_whole_node = false;
    ports_read(PORTS_DIRECTORY, &end);
    ports_add(bundle, &start, &end);
}

const struct dump_kind dump_kind_ports = { .gather = gather };

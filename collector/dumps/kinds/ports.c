/* Reads the node's network devices at the step's end, and compares them with its start. */
#include "collector/usage/ports.h"

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"
#include "common/clock.h"
#include "common/solitude.h"

/* After this, the next job may have started. */
static const uint64_t SOON_AFTER_END_NS = UINT64_C(5) * NS_PER_SECOND;

static bool is_late(const struct bundle *bundle, enum dumps_moment moment)
{
    if (bundle->step.end_ns == UNKNOWN)
        return moment == DUMPS_FINAL;
    return clock_wall_ns() > count_add(bundle->step.end_ns, SOON_AFTER_END_NS);
}

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct error ignored;
    size_t size;
    char *start = dump_copy(directory, PORTS_FILE, sizeof(struct ports), moment, &size, &ignored);

    if (!start)
        return;
    ports_add(bundle, NODE_PORT_PLACES, (struct bytes){ start, size },
              is_late(bundle, moment) ? NOT_ALONE : solitude_of(directory));
    free(start);
}

const struct dump_kind dump_kind_ports = { .gather = gather };

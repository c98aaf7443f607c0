#include "collector/usage/ports.h"

#include <string.h>

#include "common/bundle/ports.h"
#include "common/clock.h"

/* After this, the next job may have started. */
static const uint64_t SOON_AFTER_END_NS = UINT64_C(5) * NS_PER_SECOND;

static const struct port *find_port(const struct ports *ports, const char *device)
{
    for (size_t i = 0; i < ports->count && i < MAX_PORTS; i++)
        if (strncmp(ports->items[i].device, device, sizeof ports->items[i].device) == 0)
            return &ports->items[i];
    return NULL;
}

/* A counter goes back when it is reset. */
static uint64_t moved(uint64_t start, uint64_t end)
{
    return end == PORT_UNKNOWN || start > end ? UNKNOWN : end - start;
}

void ports_add(struct bundle *bundle, const struct ports *start, const struct ports *end)
{
    struct ports_section *section = bundle_data(bundle, &data_kind_ports);
    struct arena *arena = &bundle->arena;

    section->shared = !start->has_whole_node ||
                      clock_wall_ns() > count_add(bundle->step.end_ns, SOON_AFTER_END_NS);
    for (const struct port *port = end->items; port < end->items + end->count; port++) {
        const struct port *before = find_port(start, port->device);
        struct port_record *record = LIST_ADD(arena, &section->ports);
        record->device = arena_text(arena, port->device, sizeof port->device);
        record->link_layer =
            *port->link_layer ? arena_text(arena, port->link_layer, sizeof port->link_layer) : NULL;
        record->rate = port->rate;
        for (int counter = 0; counter < PORT_COUNTERS; counter++)
            record->moved[counter] =
                before ? moved(before->counters[counter], port->counters[counter]) : UNKNOWN;
    }
}

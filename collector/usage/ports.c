#include "collector/usage/ports.h"

#include <inttypes.h>
#include <string.h>

#include "collector/usage/port_ends.h"
#include "common/bundle/ports.h"
#include "common/clock.h"
#include "common/solitude.h"

enum outcome { COUNTED, ABSENT, STUCK, RESET, UNREADABLE };

static const char *const gap_words[] = {
    [STUCK] = "is stuck at its limit",
    [RESET] = "was reset",
    [UNREADABLE] = "could not be read",
};

/* How far one source moved; where it stuck, how far until then. */
struct movement {
    enum outcome outcome;
    uint64_t count;
};

static struct movement movement_of(const struct port_source *source, uint64_t start, uint64_t end)
{
    const uint64_t highest = UINT64_MAX >> (64 - source->bits);
    const uint64_t distance = (end - start) & highest;

    if (start == PORT_UNKNOWN)
        return (struct movement){ ABSENT, 0 };
    if (end == PORT_UNKNOWN)
        return (struct movement){ UNREADABLE, 0 };
    if (end >= start) {
        const bool is_stuck = source->overflow == PORT_STICKS && end == highest;
        return (struct movement){ is_stuck ? STUCK : COUNTED, end - start };
    }
    /* It went back. That is taken for a wrap only if the way over the top is the shorter one. */
    if (source->overflow == PORT_WRAPS && start <= highest && distance <= highest / 2)
        return (struct movement){ COUNTED, distance };
    return (struct movement){ RESET, 0 };
}

static void append(struct arena *arena, const char **list, const char *separator, const char *item)
{
    *list = *list ? arena_printf(arena, "%s%s%s", *list, separator, item) : item;
}

static void add_up(struct arena *arena, struct port_record *record, const struct port *start,
                   const struct port_end *end)
{
    const struct port_source *sources = port_layouts[start->layout].sources;
    bool is_present[PORT_COUNTERS] = { 0 }, has_gap[PORT_COUNTERS] = { 0 };
    uint64_t sums[PORT_COUNTERS] = { 0 };

    for (size_t i = 0; sources[i].name; i++) {
        const struct movement movement = movement_of(&sources[i], start->values[i], end->values[i]);
        const enum port_counter counter = sources[i].counter;
        const uint64_t count = movement.count, unit = sources[i].unit;
        const char *name = basename(sources[i].name);

        if (movement.outcome == ABSENT)
            continue;
        /* The others may have been reset with it, and have passed their old values since. */
        if (movement.outcome == RESET && port_is_traffic(counter)) {
            record->gaps = "the counters were reset";
            return;
        }
        is_present[counter] = true;
        sums[counter] = count_add(sums[counter], count > COUNT_MAX / unit ? UNKNOWN : count * unit);
        if (count && counter >= PORT_FIRST_MISHAP)
            append(arena, &record->mishaps, ",", arena_printf(arena, "%s=%" PRIu64, name, count));
        if (movement.outcome != COUNTED) {
            has_gap[counter] = true;
            append(arena, &record->gaps, ", ",
                   arena_printf(arena, "%s %s", name, gap_words[movement.outcome]));
        }
    }
    for (int counter = 0; counter < PORT_COUNTERS; counter++) {
        const bool is_bound = has_gap[counter] && counter >= PORT_FIRST_MISHAP && sums[counter];
        if (is_present[counter] && (!has_gap[counter] || is_bound))
            record->moved[counter] = sums[counter];
        record->at_least |= (uint32_t)is_bound << counter;
    }
}

static const char *optional_text(struct arena *arena, const char *text, size_t size)
{
    return *text ? arena_text(arena, text, size) : NULL;
}

static struct port_record *add_record(struct bundle *bundle, const struct port *port)
{
    struct ports_section *section = bundle_data(bundle, &data_kind_ports);
    struct arena *arena = &bundle->arena;
    struct port_record *record = LIST_ADD(arena, &section->ports);

    record->device = arena_text(arena, port->device, sizeof port->device);
    record->type = port_layouts[port->layout].type;
    record->rate = port->rate > COUNT_MAX ? UNKNOWN : port->rate;
    record->model = optional_text(arena, port->model, sizeof port->model);
    record->rdma_device = optional_text(arena, port->rdma_device, sizeof port->rdma_device);
    for (int counter = 0; counter < PORT_COUNTERS; counter++)
        record->moved[counter] = UNKNOWN;
    return record;
}

/* The user wrote the file, so a path must not lead out of the classes. */
static bool is_valid(const struct port *port)
{
    return port->layout < PORT_LAYOUTS && memchr(port->path, '\0', sizeof port->path) &&
           memchr(port->device, '\0', sizeof port->device) && *port->path != '/' &&
           !strstr(port->path, "..");
}

static bool load_start(struct ports *ports, struct bytes file)
{
    const size_t header_size = offsetof(struct ports, items);

    if (file.size < header_size || file.size > sizeof *ports)
        return false;
    memcpy(ports, file.data, file.size);
    if (ports->version != PORTS_VERSION ||
        file.size != header_size + (size_t)ports->count * sizeof *ports->items)
        return false;
    for (size_t i = 0; i < ports->count; i++)
        if (!is_valid(&ports->items[i]))
            return false;
    return ports->clock_ms >= 0 && ports->clock_ms <= clock_ms();
}

void ports_add(struct bundle *bundle, const struct port_places *places, struct bytes start,
               uint64_t solitude)
{
    struct port_end ends[MAX_PORTS];
    struct ports ports;

    if (!load_start(&ports, start))
        return;
    port_ends_read(places, &ports, ends);
    for (size_t i = 0; i < ports.count; i++) {
        const struct port *port = &ports.items[i];

        if (ends[i].fate == PORT_GONE)
            add_record(bundle, port)->gaps = "the device was removed during the step";
        else if (ends[i].fate == PORT_PRESENT)
            add_up(&bundle->arena, add_record(bundle, port), port, &ends[i]);
    }
    if (!bundle_find(bundle, &data_kind_ports))
        return;

    struct ports_section *section = bundle_data(bundle, &data_kind_ports);
    section->shared = solitude == NOT_ALONE || solitude != ports.solitude;
    section->elapsed_ms = (uint64_t)(clock_ms() - ports.clock_ms);
}

#include "collector/usage/ports.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static struct movement read_source(int directory, const struct port *port, size_t index)
{
    const struct port_source *source = &port_layouts[port->layout].sources[index];

    if (port->values[index] == PORT_UNKNOWN)
        return (struct movement){ ABSENT, 0 };
    return movement_of(source, port->values[index], port_read(directory, source->file));
}

static bool counts_packets(const struct port_source *source)
{
    return source->counter == PORT_SENT_PACKETS || source->counter == PORT_RECV_PACKETS;
}

static bool is_traffic(const struct port_source *source)
{
    return source->counter < PORT_SEND_WAITS;
}

/*
 * Returns false, having read only its packets, for an interface that nothing passed through. A node
 * can have dozens of those. One beside an RDMA port still has that link's errors.
 */
static bool read_sources(int directory, const struct port *port, struct movement *movements)
{
    const struct port_source *sources = port_layouts[port->layout].sources;
    bool is_wanted = port->layout != LAYOUT_INTERFACE || *port->rdma_device;

    for (size_t i = 0; sources[i].file; i++)
        if (counts_packets(&sources[i])) {
            movements[i] = read_source(directory, port, i);
            is_wanted |= movements[i].count || movements[i].outcome != COUNTED;
        }
    for (size_t i = 0; is_wanted && sources[i].file; i++)
        if (!counts_packets(&sources[i]))
            movements[i] = read_source(directory, port, i);
    return is_wanted;
}

static void append(struct arena *arena, const char **list, const char *separator, const char *item)
{
    *list = *list ? arena_printf(arena, "%s%s%s", *list, separator, item) : item;
}

static void add_up(struct arena *arena, struct port_record *record,
                   const struct port_source *sources, const struct movement *movements)
{
    bool is_present[PORT_COUNTERS] = { 0 }, has_gap[PORT_COUNTERS] = { 0 };
    uint64_t sums[PORT_COUNTERS] = { 0 };

    for (size_t i = 0; sources[i].file; i++) {
        const enum port_counter counter = sources[i].counter;
        const uint64_t count = movements[i].count, unit = sources[i].unit;
        const char *name = basename(sources[i].file);

        if (movements[i].outcome == ABSENT)
            continue;
        /* The others may have been reset with it, and have passed their old values since. */
        if (movements[i].outcome == RESET && is_traffic(&sources[i])) {
            record->gaps = "the counters were reset";
            return;
        }
        is_present[counter] = true;
        sums[counter] = count_add(sums[counter], count > COUNT_MAX / unit ? UNKNOWN : count * unit);
        if (count && counter >= PORT_FIRST_MISHAP)
            append(arena, &record->mishaps, ",", arena_printf(arena, "%s=%" PRIu64, name, count));
        if (movements[i].outcome != COUNTED) {
            has_gap[counter] = true;
            append(arena, &record->gaps, ", ",
                   arena_printf(arena, "%s %s", name, gap_words[movements[i].outcome]));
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

static void add_port(struct bundle *bundle, int classes, const struct port *port)
{
    const int directory = openat(classes, port->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct movement movements[PORT_MAX_SOURCES] = { 0 };
    struct stat status;

    if (directory < 0 || fstat(directory, &status) < 0 || status.st_ino != port->inode)
        add_record(bundle, port)->gaps = "the device was removed during the step";
    else if (read_sources(directory, port, movements))
        add_up(&bundle->arena, add_record(bundle, port), port_layouts[port->layout].sources,
               movements);
    if (directory >= 0)
        close(directory);
}

/* With --live the reader can be root, so a path must not lead out of the classes. */
static bool is_valid(const struct port *port)
{
    return port->layout < PORT_LAYOUTS && memchr(port->path, '\0', sizeof port->path) &&
           *port->path != '/' && !strstr(port->path, "..");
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

void ports_add(struct bundle *bundle, const char *classes, struct bytes start, uint64_t solitude)
{
    struct ports ports;

    if (!load_start(&ports, start))
        return;

    const int directory = open(classes, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < ports.count; i++)
        add_port(bundle, directory, &ports.items[i]);
    if (directory >= 0)
        close(directory);
    if (!bundle_find(bundle, &data_kind_ports))
        return;

    struct ports_section *section = bundle_data(bundle, &data_kind_ports);
    section->shared = solitude == NOT_ALONE || solitude != ports.solitude;
    section->elapsed_ms = (uint64_t)(clock_ms() - ports.clock_ms);
}

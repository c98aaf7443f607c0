#include "common/ports.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/arena.h"
#include "common/files.h"

/* The first that a port has counts. InfiniBand's own count data in words of four bytes. */
static const struct {
    enum port_counter counter;
    const char *file;
    uint64_t unit;
} sources[] = {
    { PORT_SENT_BYTES, "counters/port_xmit_data", 4 },
    { PORT_SENT_BYTES, "hw_counters/tx_bytes", 1 },
    { PORT_RECV_BYTES, "counters/port_rcv_data", 4 },
    { PORT_RECV_BYTES, "hw_counters/rx_bytes", 1 },
    { PORT_SENT_PACKETS, "counters/port_xmit_packets", 1 },
    { PORT_SENT_PACKETS, "hw_counters/tx_pkts", 1 },
    { PORT_SENT_PACKETS, "hw_counters/sent_pkts", 1 },
    { PORT_SEND_WAITS, "counters/port_xmit_wait", 1 },
};

static void read_line(int port, const char *file, char *text, size_t size)
{
    const int fd = openat(port, file, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);

    text[length > 0 ? length : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    if (fd >= 0)
        close(fd);
}

/* A counter of 32 bits stays at its highest value. One that a device lacks can read "N/A". */
static uint64_t read_counter(int port, const char *file, uint64_t unit)
{
    char text[32], *end;

    read_line(port, file, text, sizeof text);
    const uint64_t value = strtoull(text, &end, 10);
    return end == text || value == UINT32_MAX || value > INT64_MAX / unit ? PORT_UNKNOWN
                                                                          : value * unit;
}

/* "2.5 Gb/sec (1X SDR)" */
static uint64_t read_rate(int port)
{
    char text[64];

    read_line(port, "rate", text, sizeof text);
    const double gigabits = strtod(text, NULL);
    return gigabits > 0 && gigabits < 1e6 ? (uint64_t)(gigabits * 1e9 / 8) : PORT_UNKNOWN;
}

static void add_port(struct ports *ports, int port, const char *device, const char *number)
{
    char state[32];

    read_line(port, "state", state, sizeof state);
    if (!strstr(state, "ACTIVE") || ports->count == MAX_PORTS)
        return;

    struct port *added = &ports->items[ports->count++];
    *added = (struct port){ .rate = read_rate(port) };
    snprintf(added->device, sizeof added->device, "%.64s:%.8s", device, number);
    read_line(port, "link_layer", added->link_layer, sizeof added->link_layer);
    for (int counter = 0; counter < PORT_COUNTERS; counter++)
        added->counters[counter] = PORT_UNKNOWN;
    for (size_t i = 0; i < LENGTH(sources); i++)
        if (added->counters[sources[i].counter] == PORT_UNKNOWN)
            added->counters[sources[i].counter] =
                read_counter(port, sources[i].file, sources[i].unit);
}

static void add_device(struct ports *ports, const char *directory, const char *device)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s/ports", directory, device);
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const char *number; (number = next_name(listing));) {
        const int port = openat(dirfd(listing), number, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (port < 0)
            continue;
        add_port(ports, port, device, number);
        close(port);
    }
    closedir(listing);
}

void ports_read(const char *directory, struct ports *ports)
{
    DIR *listing = opendir(directory);

    ports->count = 0;
    if (!listing)
        return;
    for (const char *device; (device = next_name(listing));)
        add_device(ports, directory, device);
    closedir(listing);
}

void ports_note_start(const char *dump_dir, bool has_whole_node)
{
    struct ports ports = { .has_whole_node = has_whole_node };

    ports_read(PORTS_DIRECTORY, &ports);
    const int directory = ports.count ? open(dump_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (directory < 0)
        return;
    replace_file_at(directory, PORTS_FILE, &ports, sizeof ports, (gid_t)-1);
    close(directory);
}

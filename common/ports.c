#include "common/ports.h"

#include <fcntl.h>
#include <net/if_arp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/solitude.h"

enum { BYTES_PER_MEGABIT = 125000, MOST_MEGABITS = 100000000 };

struct search {
    int classes;
    char *table; /* of interfaces, if it is needed */
    struct ports *ports;
    bool has_adapter; /* an interface with hardware behind it is up */
};

/* An entry of a class's directory, or of a device's "ports". */
struct entry {
    const char *name, *path;
    int fd;
};

typedef void entry_visitor(struct search *search, const struct entry *entry);

static bool exists(int directory, const char *name)
{
    return faccessat(directory, name, F_OK, 0) == 0;
}

/* Whether a name there begins with prefix. If so, and found is not NULL, copies it. */
static bool find_name(int directory, const char *path, const char *prefix,
                      char found[PORT_LINE_SIZE])
{
    DIR *listing = list_directory_at(directory, path);
    const char *name;

    if (!listing)
        return false;
    do
        name = next_name(listing);
    while (name && strncmp(name, prefix, strlen(prefix)) != 0);
    if (name && found)
        snprintf(found, PORT_LINE_SIZE, "%.63s", name);
    const bool is_found = name != NULL;
    closedir(listing);
    return is_found;
}

static void visit_entries(struct search *search, const char *folder, entry_visitor *visit)
{
    DIR *listing = list_directory_at(search->classes, folder);
    char path[sizeof search->ports->items->path];

    if (!listing)
        return;
    for (const char *name; search->ports->count < MAX_PORTS && (name = next_name(listing));) {
        if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
            continue;
        const int fd = openat(dirfd(listing), name, O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (fd < 0)
            continue;
        visit(search, &(struct entry){ name, path, fd });
        close(fd);
    }
    closedir(listing);
}

/* An unknown speed reads as 0, -1 or 4294967295. */
static uint64_t rate_of(double megabits)
{
    return megabits >= 1 && megabits <= MOST_MEGABITS ? (uint64_t)megabits * BYTES_PER_MEGABIT
                                                      : PORT_UNKNOWN;
}

static void read_model(struct port *port, int directory, const char *vendor_file,
                       const char *device_file)
{
    char vendor[PORT_LINE_SIZE], device[PORT_LINE_SIZE];

    if (strncmp(port_read_line(directory, vendor_file, vendor), "0x", 2) == 0 &&
        strncmp(port_read_line(directory, device_file, device), "0x", 2) == 0)
        snprintf(port->model, sizeof port->model, "%.4s:%.4s", vendor + 2, device + 2);
}

static struct port *add_port(struct search *search, const struct entry *entry,
                             enum port_layout_id layout)
{
    struct port *port = &search->ports->items[search->ports->count++];
    const struct port_source *sources = port_layouts[layout].sources;
    struct stat status;

    *port =
        (struct port){ .layout = layout, .inode = fstat(entry->fd, &status) ? 0 : status.st_ino };
    snprintf(port->device, sizeof port->device, "%s", entry->name);
    snprintf(port->path, sizeof port->path, "%s", entry->path);
    port_read_columns(search->table, entry->name, sources, port->values);
    port_read_files(entry->fd, sources, port->values);
    return port;
}

/* Not by the device's name, which udev may have changed. */
static enum port_layout_id layout_of_rdma_port(int port)
{
    char text[PORT_LINE_SIZE];

    for (enum port_layout_id id = 0; id < PORT_LAYOUTS; id++)
        if (port_layouts[id].marker && exists(port, port_layouts[id].marker))
            return id;
    return strcmp(port_read_line(port, "link_layer", text), "Ethernet") == 0 ? LAYOUT_ROCE
                                                                             : LAYOUT_INFINIBAND;
}

static void visit_rdma_port(struct search *search, const struct entry *entry)
{
    const char *device = strchr(entry->path, '/') + 1;
    char text[PORT_LINE_SIZE];

    if (!strstr(port_read_line(entry->fd, "state", text), "ACTIVE"))
        return;

    struct port *port = add_port(search, entry, layout_of_rdma_port(entry->fd));
    snprintf(port->device, sizeof port->device, "%.*s:%.8s", (int)strcspn(device, "/"), device,
             entry->name);
    /* "2.5 Gb/sec (1X SDR)" */
    port->rate = rate_of(1000 * strtod(port_read_line(entry->fd, "rate", text), NULL));
    read_model(port, entry->fd, "../../device/vendor", "../../device/device");
}

static void visit_rdma_device(struct search *search, const struct entry *entry)
{
    char folder[PATH_MAX];

    snprintf(folder, sizeof folder, "%s/ports", entry->path);
    visit_entries(search, folder, visit_rdma_port);
}

static void visit_slingshot(struct search *search, const struct entry *entry)
{
    if (port_read_number(entry->fd, "device/properties/link") != 1)
        return;

    struct port *port = add_port(search, entry, LAYOUT_SLINGSHOT);
    port->rate = rate_of((double)port_read_number(entry->fd, "device/properties/speed"));
    read_model(port, entry->fd, "device/vendor", "device/device");
}

/* Leaves out loopback and tunnels, and IP over InfiniBand, which its port counts. */
static bool is_live_ethernet(int interface)
{
    return port_read_number(interface, "type") == ARPHRD_ETHER &&
           port_read_number(interface, "carrier") == 1;
}

static struct port *add_interface(struct search *search, const struct entry *entry,
                                  enum port_layout_id layout)
{
    struct port *port = add_port(search, entry, layout);

    port->rate = rate_of((double)port_read_number(entry->fd, "speed"));
    return port;
}

/*
 * Bonds, bridges, VLANs and containers' links have no "device", and their bytes pass one that has.
 * Slingshot's telemetry counts its interface too, and Hyper-V's adapter its virtual function.
 */
static void visit_adapter(struct search *search, const struct entry *entry)
{
    if (!exists(entry->fd, "device") || port_read_number(entry->fd, "carrier") != 1)
        return;
    search->has_adapter = true;
    if (!is_live_ethernet(entry->fd) || exists(entry->fd, "device/telemetry") ||
        exists(entry->fd, "master/device"))
        return;

    struct port *port = add_interface(search, entry, LAYOUT_INTERFACE);
    read_model(port, entry->fd, "device/vendor", "device/device");
    find_name(entry->fd, "device/infiniband", "", port->rdma_device);
}

/* On a node that is a network namespace, the lowest virtual interfaces stand for the adapters. */
static void visit_virtual(struct search *search, const struct entry *entry)
{
    if (is_live_ethernet(entry->fd) && !find_name(entry->fd, ".", "lower_", NULL))
        add_interface(search, entry, LAYOUT_VIRTUAL);
}

void ports_find(const struct port_places *places, struct ports *ports)
{
    struct search search = { .classes = open(places->classes, O_PATH | O_DIRECTORY | O_CLOEXEC),
                             .ports = ports };

    ports->version = PORTS_VERSION;
    ports->count = 0;
    ports->clock_ms = clock_ms();
    if (search.classes < 0)
        return;
    visit_entries(&search, "infiniband", visit_rdma_device);
    visit_entries(&search, "cxi", visit_slingshot);
    visit_entries(&search, "net", visit_adapter);
    if (!search.has_adapter && (search.table = port_read_table(places)))
        visit_entries(&search, "net", visit_virtual);
    free(search.table);
    close(search.classes);
}

void ports_note_start(const char *dump_dir, bool has_whole_node)
{
    const int directory = open(dump_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct ports ports;

    if (directory < 0)
        return;
    ports.solitude = has_whole_node ? solitude_of(directory) : NOT_ALONE;
    ports_find(NODE_PORT_PLACES, &ports);
    replace_file_at(directory, PORTS_FILE, &ports,
                    offsetof(struct ports, items) + ports.count * sizeof *ports.items, (gid_t)-1);
    close(directory);
}

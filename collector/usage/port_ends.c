#include "collector/usage/port_ends.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { MOST_HELPERS = 7 };

struct reading {
    int classes;
    char *table;
    const struct ports *start;
    struct port_end *ends;
    atomic_size_t next;
};

static bool is_interface(const struct port *port)
{
    return strcmp(port_layouts[port->layout].type, PORT_TYPE_INTERFACE) == 0;
}

/* An interface beside an RDMA port has that link's errors, even if it carries nothing itself. */
static bool is_idle(const struct port *port, const uint64_t *values)
{
    const struct port_source *sources = port_layouts[port->layout].sources;

    if (!is_interface(port) || *port->rdma_device)
        return false;
    for (size_t i = 0; sources[i].name; i++)
        if (port_is_traffic(sources[i].counter) && values[i] != port->values[i])
            return false;
    return true;
}

static enum port_fate read_port(const struct reading *reading, const struct port *port,
                                uint64_t *values)
{
    const struct port_source *sources = port_layouts[port->layout].sources;
    struct stat status;

    if (port->layout == LAYOUT_VIRTUAL) {
        port_read_columns(reading->table, port->device, sources, values);
        if (is_idle(port, values))
            return PORT_IDLE;
    }

    const int directory = openat(reading->classes, port->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return PORT_GONE;
    const bool is_same = fstat(directory, &status) == 0 && status.st_ino == port->inode;
    port_read_files(directory, sources, values);
    close(directory);
    return !is_same ? PORT_GONE : is_idle(port, values) ? PORT_IDLE : PORT_PRESENT;
}

static void *read_next_ports(void *context)
{
    struct reading *reading = context;

    for (size_t i; (i = reading->next++) < reading->start->count;)
        reading->ends[i].fate =
            read_port(reading, &reading->start->items[i], reading->ends[i].values);
    return NULL;
}

/* An adapter's firmware answers for each counter in turn, so adapters are read side by side. */
void port_ends_read(const struct port_places *places, const struct ports *start,
                    struct port_end *ends)
{
    struct reading reading = { .classes = open(places->classes, O_PATH | O_DIRECTORY | O_CLOEXEC),
                               .start = start,
                               .ends = ends };
    pthread_t helpers[MOST_HELPERS];
    size_t adapters = 0, started = 0;
    bool needs_table = false;

    for (const struct port *port = start->items; port < start->items + start->count; port++) {
        adapters += !is_interface(port);
        needs_table |= port->layout == LAYOUT_VIRTUAL;
    }
    reading.table = needs_table ? port_read_table(places) : NULL;
    const size_t threads = MIN(adapters, (size_t)get_nprocs());
    while (started + 1 < threads && started < MOST_HELPERS &&
           pthread_create(&helpers[started], NULL, read_next_ports, &reading) == 0)
        started++;
    read_next_ports(&reading);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(reading.table);
    if (reading.classes >= 0)
        close(reading.classes);
}

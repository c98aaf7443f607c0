/* The counters of a node's active RDMA ports. A step's dump directory has them as at its start. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PORTS_DIRECTORY "/sys/class/infiniband"
#define PORTS_FILE "ports"
#define PORT_UNKNOWN UINT64_MAX

enum { MAX_PORTS = 64 };

enum port_counter {
    PORT_SENT_BYTES,
    PORT_RECV_BYTES,
    PORT_SENT_PACKETS,
    PORT_SEND_WAITS,
    PORT_COUNTERS
};

struct port {
    char device[80]; /* mlx5_0:1 */
    char link_layer[16];
    uint64_t rate;                    /* bytes per second */
    uint64_t counters[PORT_COUNTERS]; /* PORT_UNKNOWN if it is absent, or stuck at its limit */
};

/* PORTS_FILE holds one. */
struct ports {
    uint32_t count;
    uint32_t has_whole_node; /* the step has every core, so nothing else is likely to run */
    struct port items[MAX_PORTS];
};

/* directory is laid out as PORTS_DIRECTORY is. Leaves has_whole_node alone. */
void ports_read(const char *directory, struct ports *ports);

/* Writes PORTS_FILE, unless the node has no such port. */
void ports_note_start(const char *dump_dir, bool has_whole_node);

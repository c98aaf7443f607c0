/*
 * A node's network devices: RDMA ports and Ethernet interfaces, chosen so that no byte is counted
 * by two. A step's dump directory has their counters as at its start.
 */
#pragma once

#include <stddef.h>

#include "common/port_values.h"

#define PORTS_FILE "ports"

enum { PORTS_VERSION = 1, MAX_PORTS = 256 };

struct port {
    char device[80];      /* mlx5_0:1, cxi0 or eth0 */
    char path[112];       /* of its directory, below /sys/class */
    char rdma_device[64]; /* of an interface: the one on the same adapter, or "" */
    char model[16];       /* the PCI ids, 15b3:101b, or "" */
    uint64_t layout;      /* enum port_layout_id */
    uint64_t inode;       /* of its directory; a device that is made anew gets another */
    uint64_t rate;        /* bytes per second, or PORT_UNKNOWN */
    uint64_t values[PORT_MAX_SOURCES]; /* of the layout's sources; PORT_UNKNOWN if it lacks one */
};

/* PORTS_FILE holds one, as far as its items are in use. */
struct ports {
    uint32_t version, count;
    int64_t clock_ms;
    uint64_t solitude; /* see solitude_of */
    struct port items[MAX_PORTS];
};

/* Finds the devices that are up, and reads them. */
void ports_find(const struct port_places *places, struct ports *ports);

/* Writes PORTS_FILE. has_whole_node: the step has every core of the node. */
void ports_note_start(const char *dump_dir, bool has_whole_node);

/* How far the counters of a node's RDMA ports moved during a step. See table "node_port". */
#pragma once

#include "common/bundle/kind.h"
#include "common/ports.h"

enum { TAG_PORTS = 11 };

struct port_record {
    const char *device, *link_layer;
    uint64_t rate;                 /* bytes per second, or UNKNOWN */
    uint64_t moved[PORT_COUNTERS]; /* or UNKNOWN */
    const struct bytes *unread;
};

struct ports_section {
    LIST(struct port_record) ports;
    bool shared; /* other jobs or steps may have added to the counters */
    const struct bytes *unread;
};

extern const struct data_kind data_kind_ports;

/* The sum over the bundle's ports; UNKNOWN if it has none. */
uint64_t ports_moved(const struct bundle *bundle, enum port_counter counter);

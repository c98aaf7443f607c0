/* How far the counters of a node's network devices moved during a step. See table "node_port". */
#pragma once

#include "common/bundle/kind.h"
#include "common/ports.h"

enum { TAG_PORTS = 11 };

/* All texts but the first two may be NULL. */
struct port_record {
    const char *device, *type;
    uint64_t rate;                   /* bytes per second, or UNKNOWN */
    uint64_t moved[PORT_COUNTERS];   /* or UNKNOWN */
    uint32_t at_least;               /* a bit for each counter that is only a lower bound */
    const char *model, *rdma_device; /* as in struct port */
    const char *mishaps;             /* by the kernel's names: "symbol_error=12,link_downed=1" */
    const char *gaps;                /* why figures are missing */
    const struct bytes *unread;
};

struct ports_section {
    LIST(struct port_record) ports;
    bool shared;         /* other jobs or steps may have added to the counters */
    uint64_t elapsed_ms; /* between the two readings */
    const struct bytes *unread;
};

extern const struct data_kind data_kind_ports;

bool port_is_rdma(const struct port_record *port);

/* The sum over the bundle's RDMA ports; UNKNOWN if it has none. */
uint64_t ports_moved(const struct bundle *bundle, enum port_counter counter);

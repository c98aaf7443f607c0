/* Where each kind of network device keeps its counters under /sys/class, and how they count. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The type of a network interface. All other types are ports that bypass the kernel. */
#define PORT_TYPE_INTERFACE "Ethernet"
#define PORT_TYPE_ROCE "RoCE"

enum port_counter {
    PORT_SENT_BYTES,
    PORT_RECV_BYTES,
    PORT_SENT_PACKETS,
    PORT_RECV_PACKETS,
    PORT_SEND_WAITS,
    /* The rest count mishaps, for which a lower bound is still of use. */
    PORT_ERRORS,
    PORT_DROPS,
    PORT_RETRIES,
    PORT_LINK_DOWNS,
    PORT_COUNTERS,
    PORT_FIRST_MISHAP = PORT_ERRORS,
};

static inline bool port_is_traffic(enum port_counter counter)
{
    return counter < PORT_SEND_WAITS;
}

enum port_overflow { PORT_WRAPS, PORT_STICKS };

/* A counter is the sum of those of its sources that the device has. */
struct port_source {
    const char *name; /* a file below the device's directory, unless it has a column */
    enum port_counter counter;
    enum port_overflow overflow;
    unsigned bits;
    unsigned unit;
    unsigned column; /* of /proc/net/dev, from 1 */
};

enum { PORT_MAX_SOURCES = 24 };

struct port_layout {
    const char *type;
    const char *marker; /* a file that tells it from the other ports of class infiniband */
    struct port_source sources[PORT_MAX_SOURCES + 1]; /* ends with a zeroed one */
};

/* Of those that have a marker, the first that matches is taken. */
enum port_layout_id {
    LAYOUT_OMNI_PATH,
    LAYOUT_EFA,
    LAYOUT_SOFT_ROCE,
    LAYOUT_BROADCOM_ROCE,
    LAYOUT_INTEL_ROCE,
    LAYOUT_ROCE,
    LAYOUT_INFINIBAND,
    LAYOUT_SLINGSHOT,
    LAYOUT_INTERFACE,
    LAYOUT_VIRTUAL,
    PORT_LAYOUTS
};

extern const struct port_layout port_layouts[PORT_LAYOUTS];

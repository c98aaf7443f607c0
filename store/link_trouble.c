#include "store/link_trouble.h"

#include <string.h>

enum { LEAST_BYTES = 1 << 20, LEAST_MISHAPS = 10 };

static const double LEAST_SHARE_OF_NODE = 0.01;
/* A link that just meets a bit error rate of 1e-12 spoils 3 in 1e8 packets of 4 KiB. */
static const double ERRORS_PER_PACKET = 1e-7;
static const double RETRIES_PER_PACKET = 1e-3;

static double moved(const struct port_record *port, enum port_counter counter)
{
    return port->moved[counter] == UNKNOWN ? 0 : (double)port->moved[counter];
}

static double bytes_of(const struct port_record *port)
{
    return moved(port, PORT_SENT_BYTES) + moved(port, PORT_RECV_BYTES);
}

static bool was_used(const struct ports_section *node, const struct port_record *port)
{
    double all = 0;

    EACH (other, node->ports)
        all += bytes_of(other);
    return bytes_of(port) >= LEAST_BYTES && bytes_of(port) >= LEAST_SHARE_OF_NODE * all;
}

/* Whether port is "mlx5_0:1", and interface that of mlx5_0. */
static bool shares_adapter(const struct port_record *interface, const struct port_record *port)
{
    const size_t length = interface->rdma_device ? strlen(interface->rdma_device) : 0;

    return length && strncmp(port->device, interface->rdma_device, length) == 0 &&
           port->device[length] == ':';
}

bool link_matters(const struct ports_section *node, const struct port_record *port)
{
    /* Many a management adapter offers RoCE too. Soft-RoCE counts no bytes. */
    if (strcmp(port->type, PORT_TYPE_ROCE) == 0)
        return was_used(node, port) || port->moved[PORT_SENT_BYTES] == UNKNOWN;
    if (port_is_rdma(port))
        return true;
    EACH (other, node->ports)
        if ((other == port || shares_adapter(port, other)) && was_used(node, other))
            return true;
    return false;
}

const char *link_trouble(const struct port_record *port)
{
    const double errors = moved(port, PORT_ERRORS), retries = moved(port, PORT_RETRIES);
    const double sent = moved(port, PORT_SENT_PACKETS);

    if (moved(port, PORT_LINK_DOWNS) > 0)
        return "down";
    if (errors >= LEAST_MISHAPS &&
        errors >= ERRORS_PER_PACKET * (sent + moved(port, PORT_RECV_PACKETS)))
        return "errors";
    if (retries >= LEAST_MISHAPS && sent > 0 && retries >= RETRIES_PER_PACKET * sent)
        return "retries";
    return NULL;
}

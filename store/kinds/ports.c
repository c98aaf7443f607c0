#include "common/bundle/ports.h"

#include "store/load.h"
#include "store/statement.h"

static int load_ports(const struct load *load, struct error *err)
{
    const struct ports_section *section = bundle_find(load->bundle, &data_kind_ports);

    EACH (port, section->ports)
        if (sql_run(load->store, "load/usage/add_port.sql",
                    SQL_BIND({ ":bundle", sql_integer(load->bundle_id) },
                             { ":device", sql_text(port->device) },
                             { ":link_layer", sql_text(port->link_layer) },
                             { ":rate", sql_count(port->rate) },
                             { ":sent_bytes", sql_count(port->moved[PORT_SENT_BYTES]) },
                             { ":recv_bytes", sql_count(port->moved[PORT_RECV_BYTES]) },
                             { ":sent_packets", sql_count(port->moved[PORT_SENT_PACKETS]) },
                             { ":send_waits", sql_count(port->moved[PORT_SEND_WAITS]) },
                             { ":shared", sql_integer(section->shared) }),
                    err) != 0)
            return -1;
    return 0;
}

const struct store_kind store_kind_ports = { .data = &data_kind_ports, .load = load_ports };

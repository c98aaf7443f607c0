#include "common/bundle/ports.h"

#include "store/link_trouble.h"
#include "store/load.h"
#include "store/statement.h"

static int add_port(const struct load *load, const struct ports_section *node,
                    const struct port_record *port, struct error *err)
{
    const bool matters = link_matters(node, port);

    return sql_run(
        load->store, "load/ports/add.sql",
        SQL_BIND({ ":bundle", sql_integer(load->bundle_id) }, { ":device", sql_text(port->device) },
                 { ":type", sql_text(port->type) }, { ":model", sql_text(port->model) },
                 { ":rate", sql_count(port->rate) }, { ":elapsed_ms", sql_count(node->elapsed_ms) },
                 { ":sent_bytes", sql_count(port->moved[PORT_SENT_BYTES]) },
                 { ":recv_bytes", sql_count(port->moved[PORT_RECV_BYTES]) },
                 { ":sent_packets", sql_count(port->moved[PORT_SENT_PACKETS]) },
                 { ":recv_packets", sql_count(port->moved[PORT_RECV_PACKETS]) },
                 { ":send_waits", sql_count(port->moved[PORT_SEND_WAITS]) },
                 { ":errors", sql_count(port->moved[PORT_ERRORS]) },
                 { ":drops", sql_count(port->moved[PORT_DROPS]) },
                 { ":retries", sql_count(port->moved[PORT_RETRIES]) },
                 { ":link_downs", sql_count(port->moved[PORT_LINK_DOWNS]) },
                 { ":at_least", sql_integer(port->at_least >> PORT_FIRST_MISHAP) },
                 { ":mishaps", sql_text(port->mishaps) }, { ":gaps", sql_text(port->gaps) },
                 { ":shared", sql_integer(node->shared) }, { ":matters", sql_integer(matters) },
                 { ":trouble", sql_text(matters ? link_trouble(port) : NULL) }),
        err);
}

static int load_ports(const struct load *load, struct error *err)
{
    const struct ports_section *node = bundle_find(load->bundle, &data_kind_ports);

    EACH (port, node->ports)
        if (add_port(load, node, port, err) != 0)
            return -1;
    return sql_run(
        load->store, "load/ports/mark_suspect.sql",
        SQL_BIND({ ":step", sql_integer(load->step) }, { ":bundle", sql_integer(load->bundle_id) }),
        err);
}

const struct store_kind store_kind_ports = { .data = &data_kind_ports, .load = load_ports };

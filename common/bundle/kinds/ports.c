#include "common/bundle/ports.h"

#include <string.h>

#include "common/bundle/bundle.h"

_Static_assert(PORT_COUNTERS == 9, "a further counter must be coded among the added fields");

static void port_code(struct codec *codec, struct port_record *port)
{
    codec_text(codec, &port->device);
    codec_require(codec, port->device != NULL, "a port has no name");
    codec_text(codec, &port->type);
    codec_require(codec, port->type != NULL, "a port has no type");
    codec_count(codec, &port->rate);
    for (int counter = 0; counter < PORT_COUNTERS; counter++)
        codec_count(codec, &port->moved[counter]);
    codec_u32(codec, &port->at_least);
    codec_text(codec, &port->model);
    codec_text(codec, &port->rdma_device);
    codec_text(codec, &port->mishaps);
    codec_text(codec, &port->gaps);
    codec_end_added(codec, codec_begin_added(codec), &port->unread);
}

static void code(struct codec *codec, void *data)
{
    struct ports_section *section = data;

    codec_list(codec, &section->ports);
    codec_require(codec, section->ports.count <= MAX_PORTS, "a node has too many ports");
    EACH (port, section->ports)
        port_code(codec, port);
    codec_bool(codec, &section->shared);
    codec_count(codec, &section->elapsed_ms);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

bool port_is_rdma(const struct port_record *port)
{
    return strcmp(port->type, PORT_TYPE_INTERFACE) != 0;
}

uint64_t ports_moved(const struct bundle *bundle, enum port_counter counter)
{
    const struct ports_section *section = bundle_find(bundle, &data_kind_ports);
    uint64_t sum = 0;
    bool has_port = false;

    if (!section)
        return UNKNOWN;
    EACH (port, section->ports)
        if (port_is_rdma(port)) {
            has_port = true;
            sum = count_add(sum, port->moved[counter]);
        }
    return has_port ? sum : UNKNOWN;
}

const struct data_kind data_kind_ports = {
    .tag = TAG_PORTS,
    .size = sizeof(struct ports_section),
    .code = code,
};

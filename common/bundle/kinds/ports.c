#include "common/bundle/ports.h"

#include "common/bundle/bundle.h"

static void port_code(struct codec *codec, struct port_record *port)
{
    codec_text(codec, &port->device);
    codec_require(codec, port->device != NULL, "a port has no name");
    codec_text(codec, &port->link_layer);
    codec_count(codec, &port->rate);
    codec_count(codec, &port->moved[PORT_SENT_BYTES]);
    codec_count(codec, &port->moved[PORT_RECV_BYTES]);
    codec_count(codec, &port->moved[PORT_SENT_PACKETS]);
    codec_count(codec, &port->moved[PORT_SEND_WAITS]);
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
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

uint64_t ports_moved(const struct bundle *bundle, enum port_counter counter)
{
    const struct ports_section *section = bundle_find(bundle, &data_kind_ports);
    uint64_t sum = 0;

    if (!section || !section->ports.count)
        return UNKNOWN;
    EACH (port, section->ports)
        sum = count_add(sum, port->moved[counter]);
    return sum;
}

const struct data_kind data_kind_ports = {
    .tag = TAG_PORTS,
    .size = sizeof(struct ports_section),
    .code = code,
};

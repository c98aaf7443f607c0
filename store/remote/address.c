#include <stdio.h>
#include <string.h>

#include "common/quantity.h"
#include "store/remote/protocol.h"

int address_parse(struct address *address, const char *text, struct error *err)
{
    const char *colon = strrchr(text, ':');
    const char *host = text;
    size_t length = colon ? (size_t)(colon - text) : 0;
    uint64_t port;

    if (length >= 2 && host[0] == '[' && host[length - 1] == ']') {
        host++;
        length -= 2;
    }
    if (length == 0 || length >= sizeof address->host || !parse_count(colon + 1, &port) ||
        port == 0 || port > UINT16_MAX)
        return fail(err, "\"%s\" is not an address; write host:port or [IPv6]:port", text);

    snprintf(address->host, sizeof address->host, "%.*s", (int)length, host);
    address->port = (unsigned short)port;
    return 0;
}

#include "collector/usage/connections.h"

#include <fcntl.h>
#include <ifaddrs.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/param.h>

#include "common/files.h"
#include "common/ranklist.h"

enum { NS_PER_US = 1000, MOST_CONNECTIONS = 1 << 18 };

struct connection {
    struct usage_socket socket;
    size_t owner; /* its place in the section */
};

struct connections {
    LIST(struct connection) list;
};

struct interface {
    struct in6_addr address;
    const char *name;
    uint64_t rate;
};

struct interfaces {
    LIST(struct interface) list;
};

void connections_add(struct arena *arena, struct usage_section *section,
                     const struct usage_socket *socket)
{
    if (!section->connections)
        section->connections = arena_alloc(arena, 1, sizeof(struct connections));

    struct connections *all = section->connections;
    const size_t owner = section->ranks.count - 1;
    if (all->list.count < MOST_CONNECTIONS)
        *LIST_ADD(arena, &all->list) = (struct connection){ *socket, owner };
    else
        section->ranks.items[owner].tcp = TCP_NOT_KNOWN;
}

static uint64_t read_rate(struct arena *arena, const char *name)
{
    size_t size;
    char *text =
        read_file_at(AT_FDCWD, arena_printf(arena, "/sys/class/net/%s/speed", name), 4096, &size);
    const long megabits = text ? strtol(text, NULL, 10) : 0;

    free(text);
    return megabits > 0 && megabits < INT32_MAX ? (uint64_t)megabits * 1000000 / 8 : UNKNOWN;
}

static struct interfaces list_interfaces(struct arena *arena)
{
    struct interfaces interfaces = { 0 };
    struct ifaddrs *first;

    if (getifaddrs(&first) != 0)
        return interfaces;
    for (const struct ifaddrs *entry = first; entry; entry = entry->ifa_next) {
        const int family = entry->ifa_addr ? entry->ifa_addr->sa_family : AF_UNSPEC;
        struct in6_addr address = { .s6_addr = { [10] = 0xff, [11] = 0xff } };
        if (family == AF_INET)
            address.s6_addr32[3] = ((const struct sockaddr_in *)entry->ifa_addr)->sin_addr.s_addr;
        else if (family == AF_INET6)
            address = ((const struct sockaddr_in6 *)entry->ifa_addr)->sin6_addr;
        else
            continue;
        *LIST_ADD(arena, &interfaces.list) =
            (struct interface){ address, arena_text(arena, entry->ifa_name, NAME_MAX), 0 };
    }
    freeifaddrs(first);
    return interfaces;
}

static struct interface *find_interface(const struct interfaces *interfaces,
                                        const struct usage_endpoint *endpoint)
{
    EACH (interface, interfaces->list)
        if (memcmp(&interface->address, endpoint->address, sizeof endpoint->address) == 0)
            return interface;
    return NULL;
}

static bool stays_on_node(const struct interfaces *interfaces, const struct usage_socket *socket)
{
    struct in6_addr peer;

    memcpy(&peer, socket->peer.address, sizeof peer);
    return (IN6_IS_ADDR_V4MAPPED(&peer) && peer.s6_addr[12] == IN_LOOPBACKNET) ||
           memcmp(&peer, socket->own.address, sizeof peer) == 0 ||
           find_interface(interfaces, &socket->peer);
}

static int by_endpoints(const void *left_item, const void *right_item)
{
    const struct usage_socket *left = left_item, *right = right_item;
    const int order = memcmp(&left->own, &right->own, sizeof left->own);

    return order ? order : memcmp(&left->peer, &right->peer, sizeof left->peer);
}

/* Its other end is another rank's, and not the launcher's or the rank's own. */
static bool joins_ranks(const struct connections *all, const struct connection *connection)
{
    const struct usage_socket wanted = { .own = connection->socket.peer,
                                         .peer = connection->socket.own };
    const struct connection *other =
        bsearch(&wanted, all->list.items, all->list.count, sizeof *other, by_endpoints);

    return other && other->owner != connection->owner;
}

static uint64_t nanoseconds(uint64_t microseconds)
{
    return microseconds > COUNT_MAX / NS_PER_US ? UNKNOWN : microseconds * NS_PER_US;
}

static void add_remote(struct tcp_usage *tcp, const struct usage_socket *socket)
{
    tcp->sent_bytes = count_add(tcp->sent_bytes, socket->sent_bytes);
    tcp->wire_bytes = count_add(tcp->wire_bytes, socket->wire_bytes);
    tcp->recv_bytes = count_add(tcp->recv_bytes, socket->recv_bytes);
    tcp->retransmits = count_add(tcp->retransmits, socket->retransmits);
    if (nanoseconds(socket->busy_us) > tcp->busy_ns) {
        tcp->busy_ns = nanoseconds(socket->busy_us);
        tcp->receiver_ns = nanoseconds(socket->receiver_us);
    }
}

static uint64_t median_rate(struct usage_socket socket)
{
    const size_t count = MIN(socket.rate_count, USAGE_RATES);

    qsort(socket.rates, count, sizeof *socket.rates, compare_ranks);
    return count ? socket.rates[count / 2] * UINT64_C(1000) : UNKNOWN;
}

static void describe_path(struct arena *arena, struct tcp_usage *tcp,
                          const struct interfaces *interfaces, const struct usage_socket *socket)
{
    struct interface *interface = find_interface(interfaces, &socket->own);

    if (interface && !interface->rate)
        interface->rate = read_rate(arena, interface->name);
    tcp->rtt_ns = nanoseconds(socket->rtt_us);
    tcp->least_rtt_ns =
        socket->least_rtt_us == UINT32_MAX ? UNKNOWN : nanoseconds(socket->least_rtt_us);
    tcp->delivery_rate = median_rate(*socket);
    tcp->interface = interface ? interface->name : NULL;
    tcp->link_rate = interface ? interface->rate : UNKNOWN;
}

void connections_settle(struct arena *arena, struct usage_section *section)
{
    struct connections *all = section->connections;

    if (!all)
        return;

    const struct interfaces interfaces = list_interfaces(arena);
    uint64_t *most_sent = arena_alloc(arena, section->ranks.count, sizeof *most_sent);
    LIST_SORT(&all->list, by_endpoints);
    EACH (connection, all->list) {
        struct tcp_usage *tcp = &section->ranks.items[connection->owner].tcp;
        const struct usage_socket *socket = &connection->socket;
        if (joins_ranks(all, connection)) {
            tcp->local_bytes = count_add(tcp->local_bytes, socket->sent_bytes);
        } else if (!stays_on_node(&interfaces, socket)) {
            add_remote(tcp, socket);
            if (socket->sent_bytes > most_sent[connection->owner]) {
                most_sent[connection->owner] = socket->sent_bytes;
                describe_path(arena, tcp, &interfaces, socket);
            }
        }
    }
    section->connections = NULL;
}

#include "probe/usage/descriptors.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/dump/usage.h"
#include "probe/runtime/text.h"
#include "probe/usage/proc.h"

#define SOCKET_LINK "socket:["
#define HAS_FIELD(length, field) ((length) > offsetof(struct tcp_info, field))

enum {
    GROWTH = 8 << 10,
    SLOTS = 2 * USAGE_MAX_SOCKETS,
    /* The headers of a segment. */
    ETHERNET_BYTES = 14,
    IPV4_BYTES = 20,
    IPV6_BYTES = 40,
    TCP_BYTES = 20,
    TIMESTAMP_BYTES = 12,
};

static const uint8_t MAPPED_IPV4[12] = { [10] = 0xff, [11] = 0xff };

/* A hash table by inode, of places in the dump counted from 1. */
static uint16_t slots[SLOTS];

static bool read_endpoint(int fd, bool of_peer, struct usage_endpoint *endpoint)
{
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
    } name = { .ipv6 = { 0 } };
    socklen_t length = sizeof name;

    if ((of_peer ? getpeername(fd, &name.any, &length) : getsockname(fd, &name.any, &length)) != 0)
        return false;
    endpoint->port = name.ipv4.sin_port;
    if (name.any.sa_family == AF_INET6) {
        memcpy(endpoint->address, &name.ipv6.sin6_addr, sizeof endpoint->address);
        return true;
    }
    memcpy(endpoint->address, MAPPED_IPV4, sizeof MAPPED_IPV4);
    memcpy(endpoint->address + sizeof MAPPED_IPV4, &name.ipv4.sin_addr, sizeof name.ipv4.sin_addr);
    return name.any.sa_family == AF_INET;
}

/* NULL for one that is not connected, or does not fit. */
static struct usage_socket *find_socket(struct mapping *dump, int fd, uint64_t inode)
{
    struct usage_header *header = dump->base;
    struct usage_socket *sockets = (void *)(header + 1), added = { .inode = inode };
    size_t slot = (inode * UINT64_C(0x9E3779B97F4A7C15) >> 32) % SLOTS;
    static uint32_t count;

    for (; slots[slot]; slot = (slot + 1) % SLOTS)
        if (sockets[slots[slot] - 1].inode == inode)
            return &sockets[slots[slot] - 1];
    if (!read_endpoint(fd, true, &added.peer) || !read_endpoint(fd, false, &added.own))
        return NULL;
    if (count == USAGE_MAX_SOCKETS ||
        !mapping_grow(dump, roundup(sizeof *header + (count + 1) * sizeof added, GROWTH))) {
        header->flags |= USAGE_SOCKETS_LOST;
        return NULL;
    }
    sockets[count++] = added;
    slots[slot] = (uint16_t)count;
    __atomic_store_n(&header->sockets, count, __ATOMIC_RELEASE);
    return &sockets[count - 1];
}

static uint64_t header_bytes(const struct usage_socket *socket, const struct tcp_info *info)
{
    const bool is_ipv4 = memcmp(socket->own.address, MAPPED_IPV4, sizeof MAPPED_IPV4) == 0;

    return ETHERNET_BYTES + (is_ipv4 ? IPV4_BYTES : IPV6_BYTES) + TCP_BYTES +
           (info->tcpi_options & TCPI_OPT_TIMESTAMPS ? TIMESTAMP_BYTES : 0);
}

static void sample_socket(struct mapping *dump, int fd, uint64_t inode)
{
    struct usage_header *header = dump->base;
    struct tcp_info info = { 0 };
    socklen_t length = sizeof info;

    if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &length) != 0)
        return;
    if (!HAS_FIELD(length, tcpi_segs_out))
        header->flags |= USAGE_SOCKETS_LOST;

    struct usage_socket *socket = find_socket(dump, fd, inode);
    if (!socket)
        return;

    const uint64_t sent_before = socket->sent_bytes;
    /* What is still queued at MPI_Finalize will be sent, and no later sample sees it. */
    socket->sent_bytes =
        info.tcpi_notsent_bytes + (HAS_FIELD(length, tcpi_bytes_retrans)
                                       ? info.tcpi_bytes_sent - info.tcpi_bytes_retrans
                                       : info.tcpi_bytes_acked);
    if (socket->sent_bytes > sent_before && info.tcpi_delivery_rate > 0)
        socket->rates[socket->rate_count++ % USAGE_RATES] =
            (uint32_t)MIN(info.tcpi_delivery_rate / 1000, UINT32_MAX);
    socket->recv_bytes = info.tcpi_bytes_received;
    /* The kernel's count of segments wraps round. */
    socket->segments += (uint32_t)(info.tcpi_segs_out - socket->segments);
    socket->wire_bytes = socket->sent_bytes + info.tcpi_bytes_retrans +
                         socket->segments * header_bytes(socket, &info);
    socket->retransmits = info.tcpi_total_retrans;
    socket->busy_us = HAS_FIELD(length, tcpi_busy_time) ? info.tcpi_busy_time : USAGE_UNKNOWN;
    socket->receiver_us =
        HAS_FIELD(length, tcpi_rwnd_limited) ? info.tcpi_rwnd_limited : USAGE_UNKNOWN;
    socket->rtt_us = info.tcpi_rtt;
    socket->least_rtt_us = info.tcpi_min_rtt;
}

static void visit(void *context, int directory, const char *name)
{
    struct mapping *dump = context;
    struct usage_header *header = dump->base;
    const int fd = (int)strtol(name, NULL, 10);
    char link[32] = "";

    /* Standard input and output may be a connection that the launcher shares among ranks. */
    if (fd <= STDERR_FILENO || readlinkat(directory, name, link, sizeof link - 1) < 0)
        return;
    if (starts_with(link, SOCKET_LINK))
        sample_socket(dump, fd, strtoull(link + strlen(SOCKET_LINK), NULL, 10));
    else if (starts_with(link, "/dev/infiniband/uverbs") || starts_with(link, "/dev/hfi1"))
        header->flags |= USAGE_VERBS_OPEN;
    else if (starts_with(link, "/dev/cxi"))
        header->flags |= USAGE_FABRIC_OPEN;
}

void descriptors_sample(struct mapping *dump)
{
    struct usage_header *header = dump->base;

    if (!proc_each("/proc/self/fd", visit, dump))
        header->flags |= USAGE_SOCKETS_LOST;
}

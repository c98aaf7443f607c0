/* Turns a process's samples (common/dump/usage.h) into its rank_usage. */
#include <string.h>
#include <unistd.h>

#include "collector/dumps/kind.h"
#include "collector/usage/connections.h"
#include "common/ranklist.h"

_Static_assert(USAGE_CPU_WORDS * 64 == MAX_CPUS, "a bundle holds every CPU of a dump");

static const char *list_cpus(struct arena *arena, const struct usage_header *header)
{
    uint32_t cpus[MAX_CPUS];
    size_t count = 0;

    for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (header->cpus[cpu / 64] >> cpu % 64 & 1)
            cpus[count++] = cpu;
    return count ? ranklist_format(arena, cpus, count) : NULL;
}

static uint64_t figure(uint64_t value)
{
    return count_add(value, 0);
}

static struct rank_usage describe(struct arena *arena, const struct usage_header *header)
{
    const struct tcp_usage no_tcp = {
        .rtt_ns = UNKNOWN, .least_rtt_ns = UNKNOWN, .link_rate = UNKNOWN, .delivery_rate = UNKNOWN
    };

    return (struct rank_usage){
        .pid = header->pid,
        .start_ns = figure(header->start_ns),
        .total_cpu_ns = figure(header->total_cpu_ns),
        .max_rss_bytes = figure(header->max_rss_bytes),
        .sampled_ns = figure(header->sampled_ns),
        .cpu_ns = figure(header->cpu_ns),
        .wait_ns = figure(header->wait_ns),
        .all_wait_ns = figure(header->all_wait_ns),
        .threads = figure(header->threads),
        .busy_threads = figure(header->busy_threads),
        .cpus = list_cpus(arena, header),
        .has_verbs = header->flags & USAGE_VERBS_OPEN,
        .has_fabric = header->flags & USAGE_FABRIC_OPEN,
        .tcp = header->flags & USAGE_SOCKETS_LOST ? TCP_NOT_KNOWN : no_tcp,
        .settings = arena_text(arena, header->settings, sizeof header->settings),
    };
}

static int read_dump(struct bundle *bundle, const char *file_name, struct bytes file,
                     struct error *err)
{
    const struct usage_header *header = file.data;

    (void)file_name;
    if (file.size < sizeof *header)
        return fail(err, "it is cut short");
    if (memcmp(header->magic, USAGE_MAGIC, sizeof header->magic) != 0)
        return fail(err, "it is not a dump of the probe");
    if (header->version != USAGE_VERSION)
        return fail(err, "it has format %u, and this release reads format %d", header->version,
                    USAGE_VERSION);
    if (header->header_bytes < sizeof *header || header->header_bytes > file.size ||
        header->socket_bytes < sizeof(struct usage_socket) || header->sockets > USAGE_MAX_SOCKETS)
        return fail(err, "its header is damaged");
    if (!header->start_ns)
        return 0;

    struct usage_section *section = bundle_data(bundle, &data_kind_usage);
    struct rank_usage *usage = LIST_ADD(&bundle->arena, &section->ranks);
    *usage = describe(&bundle->arena, header);
    /* A running rank's file can grow after its size was taken. */
    if (header->sockets > (file.size - header->header_bytes) / header->socket_bytes) {
        usage->tcp = TCP_NOT_KNOWN;
        return 0;
    }
    for (size_t i = 0; i < header->sockets; i++) {
        struct usage_socket socket;
        memcpy(&socket, (const char *)header + header->header_bytes + i * header->socket_bytes,
               sizeof socket);
        connections_add(&bundle->arena, section, &socket);
    }
    return 0;
}

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    (void)directory;
    (void)moment;
    if (!bundle_find(bundle, &data_kind_usage))
        return;

    struct usage_section *section = bundle_data(bundle, &data_kind_usage);
    section->node_cpus = figure((uint64_t)sysconf(_SC_NPROCESSORS_ONLN));
    connections_settle(&bundle->arena, section);
}

const struct dump_kind dump_kind_usage = {
    .suffix = USAGE_SUFFIX,
    .max_bytes = USAGE_MAX_BYTES,
    .order = 1,
    .read = read_dump,
    .gather = gather,
};

#include "nettest/pair/meeting.h"

#include <netdb.h>
#include <string.h>

#include "common/hash.h"
#include "common/hostlist.h"
#include "nettest/task.h"

#define LOOPBACK "127.0.0.1"
#define ANY_ADDRESS "0.0.0.0"

/* Ports for Slurm steps lie below Linux's ephemeral range, to avoid collisions. */
enum { DEFAULT_PORT = 13579, FIRST_STEP_PORT = 20000, STEP_PORTS = 12000 };

static unsigned choose_port(const struct options *options, bool by_srun)
{
    uint64_t step =
        hash_add_text(hash_add_text(0, getenv("SLURM_JOB_ID")), getenv("SLURM_STEP_ID"));

    if (options->port != UNKNOWN)
        return (unsigned)options->port;
    return by_srun ? FIRST_STEP_PORT + (unsigned)(step % STEP_PORTS) : DEFAULT_PORT;
}

static bool both_are_here(void)
{
    const char *open_mpi = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    const char *tasks = open_mpi ? open_mpi : getenv("MPI_LOCALNRANKS");

    return tasks && strcmp(tasks, "2") == 0;
}

/* The host of a launcher's first task. */
static int find_server(struct arena *arena, bool by_srun, const char **host, struct error *err)
{
    const char *nodes = getenv("SLURM_STEP_NODELIST");
    struct hosts hosts = { 0 };

    if (by_srun && nodes && hostlist_expand(arena, nodes, &hosts, err) != 0)
        return -1;
    if (hosts.names.count > 1)
        *host = hosts.names.items[0];
    else if (hosts.names.count == 1 || both_are_here())
        *host = LOOPBACK;
    else
        return fail(err, "the launcher does not say where the first task is; give its HOST");
    return 0;
}

/* The server listens on IPv4 unless told otherwise, so a name's IPv4 address comes first. */
static int resolve(struct meeting_place *place, const char *host, const char *port,
                   struct error *err)
{
    struct addrinfo *found;
    int status = getaddrinfo(host, port, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);

    if (status != 0)
        return fail(err, "cannot find the host \"%.200s\": %s; give the server's address", host,
                    gai_strerror(status));

    const struct addrinfo *chosen = found;
    while (chosen && chosen->ai_family != AF_INET)
        chosen = chosen->ai_next;
    if (!chosen)
        chosen = found;
    /* NOLINTNEXTLINE(*NullDereference): getaddrinfo succeeded */
    memcpy(&place->address, chosen->ai_addr, chosen->ai_addrlen);
    place->address_size = chosen->ai_addrlen;
    freeaddrinfo(found);
    return 0;
}

int meeting_place_find(struct arena *arena, const struct options *options,
                       struct meeting_place *place, struct error *err)
{
    struct task task = task_find();
    const char *host = options->host;

    if (task.count > 2)
        return fail(err, "pair takes two tasks, not %lu; use \"srun -N2 -n2\"",
                    (unsigned long)task.count);
    place->launched = task.count == 2;
    place->serves = place->launched ? task.rank == 0 : !host;
    if (place->launched && !host && find_server(arena, task.by_srun, &host, err) != 0)
        return -1;
    if (place->serves && options->listen)
        host = options->listen;
    else if (place->serves && !(host && strcmp(host, LOOPBACK) == 0))
        host = ANY_ADDRESS;

    const char *port =
        arena_printf(arena, "%u", choose_port(options, place->launched && task.by_srun));
    place->name = arena_printf(arena, "%s port %s", host, port);
    return resolve(place, host, port, err);
}

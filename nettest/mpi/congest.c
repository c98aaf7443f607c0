#include "nettest/mpi/congest.h"

#include "nettest/mpi/direct.h"
#include "nettest/resources.h"
#include "nettest/stopwatch.h"

enum {
    SLOTS = 16, /* senders share this many slots of a buffer, whatever their number */
    LONGEST_BURST = 20 * NS_PER_MS,
    BURSTS_PER_BUDGET = 20,
    BURSTS_TO_SETTLE = 2,
    CONGESTION_TAG = 2,
};

struct congesting {
    const struct team *team;
    const struct group *group;
    int size;
    char *send, *receive;
    MPI_Request *requests;
    MPI_Status *statuses;
};

static size_t slot(const struct congesting *self, uint32_t position)
{
    return (size_t)self->size * (position % SLOTS);
}

static void alltoall(const struct congesting *self)
{
    uint32_t nodes = self->group->size, own = self->group->position;
    bool pairs_up = (nodes & (nodes - 1)) == 0;

    for (uint32_t step = 1; step < nodes; step++) {
        uint32_t to = pairs_up ? own ^ step : (own + step) % nodes;
        uint32_t from = pairs_up ? to : (own + nodes - step) % nodes;
        direct.Sendrecv(self->send, self->size, MPI_BYTE, (int)to, CONGESTION_TAG,
                        self->receive + slot(self, from), self->size, MPI_BYTE, (int)from,
                        CONGESTION_TAG, self->group->lane, MPI_STATUS_IGNORE);
    }
}

static void incast(const struct congesting *self)
{
    const struct group *group = self->group;

    if (group->position != ROOT) {
        direct.Send(self->send, self->size, MPI_BYTE, ROOT, CONGESTION_TAG, group->lane);
        return;
    }
    for (uint32_t from = 1; from < group->size; from++)
        direct.Irecv(self->receive + slot(self, from), self->size, MPI_BYTE, (int)from,
                     CONGESTION_TAG, group->lane, &self->requests[from - 1]);
    direct.Waitall((int)group->size - 1, self->requests, self->statuses);
}

static void put_incast(const struct congesting *self)
{
    int root = team_target(self->team, self->group, ROOT);

    direct.Put(self->send, self->size, MPI_BYTE, root, (MPI_Aint)slot(self, self->group->position),
               self->size, MPI_BYTE, self->team->window);
    direct.Win_flush(root, self->team->window);
}

static void get_broadcast(const struct congesting *self)
{
    int root = team_target(self->team, self->group, ROOT);

    direct.Get(self->receive, self->size, MPI_BYTE, root, 0, self->size, MPI_BYTE,
               self->team->window);
    direct.Win_flush(root, self->team->window);
}

size_t congest_bytes(const struct options *options)
{
    return SLOTS * options->sizes[SIZE_CONGESTOR];
}

struct scale congest_scale(const struct options *options, enum congestor congestor, uint32_t nodes)
{
    double size = (double)options->sizes[SIZE_CONGESTOR];

    return (struct scale){ UNITS_MIB_PER_SECOND,
                           size * (congestor == CONGESTOR_ALLTOALL ? nodes - 1 : 1) };
}

static int64_t burst_duration(int64_t budget)
{
    return least(LONGEST_BURST, budget / BURSTS_PER_BUDGET);
}

static void burst(const struct congesting *self, enum congestor congestor, int64_t iterations,
                  struct histogram *times)
{
    static void (*const patterns[CONGESTORS])(
        const struct congesting *) = { alltoall, incast, put_incast, get_broadcast };
    int64_t last = now_ns();

    if (self->group->position == ROOT && 1u << congestor & ONE_SIDED_CONGESTORS)
        return;
    for (int64_t i = 0; i < iterations; i++) {
        patterns[congestor](self);
        int64_t now = now_ns();
        histogram_add(times, now - last);
        last = now;
    }
}

/* The values that a congestor's ranks reduce with MPI_MAX after each burst. */
enum { ITERATION_NS, NOT_STOPPED, NEWS };

/*
 * The ranks agree on when to stop and on the burst's length with a non-blocking reduction, whose
 * result they use one burst later. Waiting for it would drain the network queues that they are
 * meant to fill.
 */
static void send_until_stopped(const struct congesting *self, enum congestor congestor,
                               int64_t duration, struct histogram *times)
{
    MPI_Request barrier = MPI_REQUEST_NULL, agreement = MPI_REQUEST_NULL;
    int64_t news[NEWS] = { duration, true }, iterations = 1, last = now_ns();
    int barriers_entered = 0, passed;

    for (;;) {
        burst(self, congestor, iterations, times);
        MPI_Wait(&agreement, MPI_STATUS_IGNORE);
        if (!news[NOT_STOPPED])
            return;

        int64_t now = now_ns(), own_ns = (now - last) / iterations;
        iterations = most(1, least(2 * iterations, duration / most(1, news[ITERATION_NS])));
        last = now;

        /*
         * The first barrier means that all congestors run, the second that the canaries are done.
         */
        MPI_Test(&barrier, &passed, MPI_STATUS_IGNORE);
        news[ITERATION_NS] = own_ns;
        news[NOT_STOPPED] = !passed || barriers_entered < 2;
        if (passed && barriers_entered < 2) {
            MPI_Ibarrier(self->team->all, &barrier);
            barriers_entered++;
        }
        MPI_Iallreduce(MPI_IN_PLACE, news, NEWS, MPI_INT64_T, MPI_MAX, self->group->lane,
                       &agreement);
    }
}

void congest(const struct team *team, const struct group *group, enum congestor congestor,
             int64_t budget, struct tally *throughput)
{
    struct arena arena = { 0 };
    const struct congesting self = {
        .team = team,
        .group = group,
        .size = (int)team->options->sizes[SIZE_CONGESTOR],
        .send = buffer_new(team->options->sizes[SIZE_CONGESTOR]),
        .receive = buffer_new(congest_bytes(team->options)),
        .requests = arena_alloc(&arena, group->size, sizeof(MPI_Request)),
        .statuses = arena_alloc(&arena, group->size, sizeof(MPI_Status)),
    };
    int64_t start = now_ns();

    send_until_stopped(&self, congestor, burst_duration(budget), &throughput->times);
    /* As in GPCNeT, the root of an incast or a broadcast has no throughput of its own. */
    if (congestor == CONGESTOR_ALLTOALL || group->position != ROOT)
        tally_end_batch(throughput, congest_scale(team->options, congestor, group->size),
                        (uint64_t)throughput->times.total, now_ns() - start);
    free(self.send);
    free(self.receive);
    arena_free(&arena);
}

void congestion_await(const struct team *team, int64_t budget)
{
    wait_gently(team->all);
    sleep_ns(BURSTS_TO_SETTLE * burst_duration(budget));
}

void congestion_end(const struct team *team)
{
    wait_gently(team->all);
}

/*
 * findings CASE, on 4 ranks: a fault that "mpiacct show" should find, or its near miss.
 * Ranks sleep in place of computing, so that a case looks the same on a busy machine.
 */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { RANKS = 4, MEBIBYTE = 1 << 20, BATCH = 200, MILLISECOND = 1000 };

static char out[MEBIBYTE], in[MEBIBYTE];
static int rank;

static void exchange(int to, int from, int bytes)
{
    MPI_Sendrecv(out, bytes, MPI_BYTE, to, 0, in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void pass_round(int bytes)
{
    exchange((rank + 1) % RANKS, (rank + RANKS - 1) % RANKS, bytes);
}

static void reduce(void)
{
    MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* The ranks whose bits are set work a second longer than the others. */
static void late(int ranks)
{
    for (int round = 0; round < 4; round++) {
        usleep(ranks >> rank & 1 ? 250 * MILLISECOND : 0);
        reduce();
    }
}

static void slightly_late(int ranks)
{
    for (int round = 0; round < 2; round++) {
        usleep((ranks >> rank & 1 ? 420 : 400) * MILLISECOND);
        pass_round(MEBIBYTE / 16);
        reduce();
    }
}

static void late_in_ring(int ranks)
{
    for (int round = 0; round < 40; round++) {
        usleep(ranks >> rank & 1 ? 25 * MILLISECOND : 0);
        pass_round(1024);
    }
}

static void late_in_turn(int milliseconds)
{
    for (int round = 0; round < RANKS; round++) {
        usleep(round == rank ? milliseconds * MILLISECOND : 0);
        reduce();
    }
}

static void many_messages(int bytes)
{
    MPI_Request requests[2 * BATCH];

    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < BATCH; i++) {
            MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD, &requests[i]);
            MPI_Isend(out, bytes, MPI_BYTE, rank ^ 1, 0, MPI_COMM_WORLD, &requests[BATCH + i]);
        }
        MPI_Waitall(2 * BATCH, requests, MPI_STATUSES_IGNORE);
    }
}

static void many_collectives(int bytes)
{
    MPI_Request requests[BATCH];

    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < BATCH; i++)
            MPI_Iallreduce(out, in + i * bytes, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD,
                           &requests[i]);
        MPI_Waitall(BATCH, requests, MPI_STATUSES_IGNORE);
    }
}

/* Every other rank sends 8 MiB to rank 0, or to the rank before it. */
static void funnel(int to_rank_0)
{
    int senders = to_rank_0 ? (rank == 0) * (RANKS - 1) : rank < RANKS - 1;

    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < senders; i++)
            MPI_Recv(in, MEBIBYTE, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank > 0)
            MPI_Send(out, MEBIBYTE, MPI_BYTE, to_rank_0 ? 0 : rank - 1, 0, MPI_COMM_WORLD);
    }
}

/* With two ranks on a node, this many of six exchanges leave it. */
static void cross(int crossing)
{
    for (int round = 0; round < 6; round++) {
        int partner = rank ^ (round < crossing ? 2 : 1);
        exchange(partner, partner, MEBIBYTE);
    }
}

static void paused_in_turn(int paused_rank)
{
    MPI_Pcontrol(rank != paused_rank);
    late_in_turn(300);
    MPI_Pcontrol(1);
}

static void late_after_pause(int ranks)
{
    MPI_Pcontrol(0);
    reduce();
    MPI_Pcontrol(1);
    late(ranks);
}

static void *await_word(void *unused)
{
    MPI_Recv(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

/* All ranks work alike, while each has as many threads listening as its number. */
static void listening(int rank_that_dies)
{
    pthread_t threads[RANKS];

    for (int i = 0; i < rank; i++)
        pthread_create(&threads[i], NULL, await_word, NULL);
    usleep(1000 * MILLISECOND);
    reduce();
    if (rank == rank_that_dies) {
        usleep(500 * MILLISECOND);
        raise(SIGKILL);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < rank; i++)
        MPI_Send(NULL, 0, MPI_BYTE, rank, 1, MPI_COMM_WORLD);
    for (int i = 0; i < rank; i++)
        pthread_join(threads[i], NULL);
}

static const struct {
    const char *name;
    void (*run)(int);
    int argument;
} cases[] = {
    { "healthy", slightly_late, 0 },
    { "straggler", late, 1 << 1 },
    { "straggler-in-ring", late_in_ring, 1 << 3 },
    { "near-straggler", slightly_late, 1 << 1 },
    { "late-node", late, 1 << 2 | 1 << 3 },
    { "late-on-each-node", late, 1 << 1 | 1 << 2 },
    { "imbalance", late_in_turn, 300 },
    { "near-imbalance", late_in_turn, 10 },
    { "tiny-messages", many_messages, 8 },
    { "near-tiny-messages", many_messages, 256 },
    { "tiny-collectives", many_collectives, 8 },
    { "near-tiny-collectives", many_collectives, 256 },
    { "hot-spot", funnel, 1 },
    { "near-hot-spot", funnel, 0 },
    { "paused", paused_in_turn, 1 },
    { "straggler-after-pause", late_after_pause, 1 << 1 },
    { "threads", listening, -1 },
    { "threads-killed", listening, 1 },
    { "off-node", cross, 5 },
    { "near-off-node", cross, 4 },
};

int main(int argc, char **argv)
{
    const int threaded = argc == 2 && strstr(argv[1], "threads");
    int provided;

    MPI_Init_thread(&argc, &argv, threaded ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run(cases[i].argument);
            return MPI_Finalize();
        }
    fprintf(stderr, "findings: no such case\n");
    return MPI_Abort(MPI_COMM_WORLD, 2);
}

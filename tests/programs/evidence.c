/* evidence CASE: programs that measure themselves. tests/e2e/evidence.bats has the arithmetic. */
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static int rank, size;
static double in_mpi;

static double seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void meet(void)
{
    const double start = seconds(CLOCK_MONOTONIC);

    MPI_Barrier(MPI_COMM_WORLD);
    in_mpi += seconds(CLOCK_MONOTONIC) - start;
}

/* Ten rounds in which a rank works for `light` or, if it is heavy, for twice as long. */
static void rounds(int light_us, int is_moving)
{
    for (int round = 0; round < 10; round++) {
        const int is_heavy = is_moving ? round % size == rank : rank < size / 2;
        usleep(is_heavy ? 2 * light_us : light_us);
        meet();
    }
}

static void *burn(void *unused)
{
    const double start = seconds(CLOCK_THREAD_CPUTIME_ID);

    while (seconds(CLOCK_THREAD_CPUTIME_ID) - start < 0.2)
        continue;
    return unused;
}

static pthread_barrier_t burnt;

static void *burn_and_stay(void *unused)
{
    burn(unused);
    pthread_barrier_wait(&burnt);
    pause();
    return unused;
}

/* Each of three threads uses 0.2 s of one CPU, and rank 1 has 200 MiB resident for a moment. */
static void crowd(int cpu)
{
    pthread_t thread;
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    if (rank == 1) {
        volatile char *memory = malloc(200 * MIB);
        for (size_t i = 0; i < 200 * MIB; i += 4096)
            memory[i] = 1;
        free((void *)memory);
    }
    pthread_barrier_init(&burnt, NULL, 3);
    for (int i = 0; i < 2; i++)
        pthread_create(&thread, NULL, burn_and_stay, NULL);
    burn(NULL);
    pthread_barrier_wait(&burnt);
    meet();
}

static void reduce(int times, int bytes)
{
    char *buffer = calloc(bytes, 1);

    for (int i = 0; i < times; i++)
        MPI_Allreduce(MPI_IN_PLACE, buffer, bytes, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int level;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    const double start = seconds(CLOCK_MONOTONIC);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (!strcmp(argv[1], "uneven") || !strcmp(argv[1], "moving")) {
        rounds(40000, !strcmp(argv[1], "moving"));
    } else if (!strcmp(argv[1], "tail")) {
        usleep(200000);
        meet();
        usleep(rank == 1 ? 800000 : 0);
    } else if (!strcmp(argv[1], "crowd")) {
        crowd(atoi(argv[2]));
    } else if (!strcmp(argv[1], "reduce")) {
        reduce(atoi(argv[2]), atoi(argv[3]));
    } else if (!strcmp(argv[1], "killed")) {
        reduce(4, MIB);
        burn(NULL);
        /* Long enough for another sample to be due. */
        for (int i = 0; i < 4; i++) {
            usleep(300000);
            meet();
        }
        raise(SIGKILL);
    }

    const double length = seconds(CLOCK_MONOTONIC) - start;
    /* Over TCP, MPICH 4.0 can hang in MPI_Finalize if a peer is still in an earlier call. */
    if (!strcmp(argv[1], "reduce"))
        usleep(300000);
    MPI_Finalize();
    printf("%d %f %f\n", rank, length - in_mpi, length);
    return 0;
}

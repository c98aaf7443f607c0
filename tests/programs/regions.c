/* regions CASE, on 2 ranks. tests/e2e/regions.bats has the arithmetic. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "include/mpiacct.h"

static int rank;

static void pass(int messages, int bytes)
{
    char out[1000] = "", in[1000];

    for (int i = 0; i < messages; i++)
        MPI_Sendrecv(out, bytes, MPI_BYTE, 0, 0, in, sizeof in, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                     MPI_STATUS_IGNORE);
}

static void nested(void)
{
    double value = 0;

    for (int round = 0; round < 5; round++) {
        mpiacct_region_begin("solve");
        mpiacct_region_begin("halo");
        pass(2000, 10);
        mpiacct_region_end("halo");
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        mpiacct_region_end("solve");
        pass(1, 100);
    }

    /* Each rank prints the time that it worked, and the time that it then waited. */
    mpiacct_region_begin("uneven");
    const double start = MPI_Wtime();
    usleep(rank ? 600000 : 200000);
    const double worked = MPI_Wtime();
    MPI_Barrier(MPI_COMM_WORLD);
    const double met = MPI_Wtime();
    mpiacct_region_end("uneven");
    printf("%f %f\n", worked - start, met - worked);
}

static void *work_in_thread(void *unused)
{
    mpiacct_region_begin("worker");
    return unused;
}

static void careless(void)
{
    char name[400];

    mpiacct_region_end("stray");
    mpiacct_region_begin(NULL);
    pass(1, 1);
    mpiacct_region_end("");

    mpiacct_region_begin("crossed");
    mpiacct_region_begin("recursive");
    mpiacct_region_begin("recursive");
    pass(2, 1);
    mpiacct_region_end("crossed");
    mpiacct_region_end("recursive");
    pass(1, 1);
    MPI_Pcontrol(0);
    pass(50, 1);
    MPI_Pcontrol(1);
    mpiacct_region_end("recursive");

    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work_in_thread, NULL);
        pthread_join(thread, NULL);
    }
    for (int i = 0; i < 1000000; i++)
        mpiacct_region_begin("open");
    for (int i = 0; i < 20000; i++) {
        snprintf(name, sizeof name, "%0300d", i);
        mpiacct_region_begin(name);
        pass(1, 1);
        mpiacct_region_end(name);
    }
}

static void by_pcontrol(void)
{
    MPI_Pcontrol(1, "ipm");
    pass(3, 1);
    MPI_Pcontrol(1, (char *)8);
    MPI_Pcontrol(-1, "ipm");
    pass(1, 1);
}

/* Rank 0 dies once rank 1 is inside a call. */
static void killed(void)
{
    pass(1, 1);
    mpiacct_region_begin("last");
    pass(4, 1);
    if (rank == 1)
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, NULL, 0, MPI_BYTE, 0, 5, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    MPI_Recv(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    int provided;

    mpiacct_region_begin("main");
    mpiacct_region_begin("too early");
    mpiacct_region_end("too early");
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "nested") == 0)
        nested();
    else if (strcmp(argv[1], "careless") == 0)
        careless();
    else if (strcmp(argv[1], "pcontrol") == 0)
        by_pcontrol();
    else if (strcmp(argv[1], "late") == 0)
        pass(1, 1);
    else
        killed();
    MPI_Finalize();
    for (int i = 0; strcmp(argv[1], "late") == 0 && i < 1000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        mpiacct_region_begin(name);
    }
    mpiacct_region_end("main");
    return 0;
}

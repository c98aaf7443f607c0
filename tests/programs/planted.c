/*
 * planted [NAME=NUMBER...]: steps of work and a halo exchange round a ring, with the faults that
 * the settings plant. Times are in microseconds. Work is so much CPU time, or else, with sleep=1, a
 * sleep, which lets more ranks than cores run as they would on a core each.
 */
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 16, MOST_BYTES = 16 << 20 };

static long steps = 100, work = 10000, bytes = 4096, sleeps, threads = 1, reduces = 1;
static long heavy, percent = 200, turn; /* a mask of ranks, their work, and steps until it moves */
static long serial, serial_step;        /* rank 0 works alone before that step */
static long written, writers = -1;      /* bytes to a file in each step, by that mask of ranks */
static long farm;                       /* rank 0 only hands out the steps */
static long nap;                        /* how long Open MPI sleeps where it would yield */

static const struct {
    const char *name;
    long *value;
} settings[] = {
    { "steps", &steps },     { "work", &work },       { "bytes", &bytes },
    { "sleep", &sleeps },    { "threads", &threads }, { "reduce", &reduces },
    { "heavy", &heavy },     { "percent", &percent }, { "turn", &turn },
    { "serial", &serial },   { "at", &serial_step },  { "write", &written },
    { "writers", &writers }, { "farm", &farm },       { "nap", &nap },
};

static char out[MOST_BYTES], in[MOST_BYTES];
static int rank, size;

/* A rank that yields while it waits is in the run queue, and so seems short of a core. */
int sched_yield(void)
{
    return nap ? usleep((useconds_t)nap) : (int)syscall(SYS_sched_yield);
}

static long cpu_microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void *compute(void *microseconds)
{
    const long end = cpu_microseconds() + *(long *)microseconds;

    while (cpu_microseconds() < end)
        continue;
    return NULL;
}

static void work_for(long microseconds)
{
    if (microseconds > 0 && sleeps)
        usleep((useconds_t)microseconds);
    else if (microseconds > 0)
        compute(&microseconds);
}

static void write_file(MPI_File file)
{
    if (writers >> rank & 1)
        MPI_File_write_at(file, rank * written, out, (int)written, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
}

static void take_step(long step, MPI_File file)
{
    const long place = turn ? (rank + step / turn) % size : rank;

    if (serial && step == serial_step && rank == 0)
        work_for(serial);
    work_for(heavy >> place & 1 ? work * percent / 100 : work);
    MPI_Sendrecv(out, (int)bytes, MPI_BYTE, (rank + 1) % size, 0, in, (int)bytes, MPI_BYTE,
                 (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (reduces)
        MPI_Allreduce(out, in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (written)
        write_file(file);
}

static void run_steps(void)
{
    MPI_File file = MPI_FILE_NULL;
    pthread_t helpers[MOST_THREADS];
    long all_work = steps * work;

    if (written && MPI_File_open(MPI_COMM_WORLD, "planted.out",
                                 MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                                 MPI_INFO_NULL, &file) != MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, 1);
    for (long i = 1; i < threads; i++)
        pthread_create(&helpers[i], NULL, compute, &all_work);
    for (long step = 0; step < steps; step++)
        take_step(step, file);
    for (long i = 1; i < threads; i++)
        pthread_join(helpers[i], NULL);
    if (serial_step >= steps && rank == 0)
        work_for(serial);
    if (written)
        MPI_File_close(&file);
}

/* A worker sends a result, and gets the next task, or a tag of 0 when there is none. */
static void run_farm(void)
{
    MPI_Status status;

    for (long task = 0; rank == 0 && task < (steps + 1) * (size - 1); task++) {
        MPI_Recv(in, (int)bytes, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Send(out, 8, MPI_BYTE, status.MPI_SOURCE, task < steps * (size - 1), MPI_COMM_WORLD);
    }
    while (rank > 0) {
        MPI_Send(out, (int)bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(in, 8, MPI_BYTE, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (!status.MPI_TAG)
            break;
        work_for(work);
    }
}

static int set(const char *argument)
{
    const size_t length = strcspn(argument, "=");

    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (argument[length] && strlen(settings[i].name) == length &&
            strncmp(argument, settings[i].name, length) == 0) {
            *settings[i].value = strtol(argument + length + 1, NULL, 0);
            return bytes <= MOST_BYTES && written <= MOST_BYTES && threads <= MOST_THREADS;
        }
    return 0;
}

int main(int argc, char **argv)
{
    int provided;

    for (int i = 1; i < argc; i++)
        if (!set(argv[i])) {
            fprintf(stderr, "planted: unknown or too large: %s\n", argv[i]);
            return 2;
        }
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (farm)
        run_farm();
    else
        run_steps();
    return MPI_Finalize();
}

/*
 * On one rank, three waves of four threads each send 20,000 messages of 8 bytes on the world, and
 * 20 more on communicators that they make and free meanwhile.
 */
#include <mpi.h>
#include <pthread.h>

enum { WAVES = 3, THREADS = 4, MESSAGES = 20000, MESSAGES_PER_COMM = 1000 };

static MPI_Comm parents[THREADS];

static void send_to_self(MPI_Comm comm, int tag)
{
    double out = 0, in[2];
    MPI_Request request;

    MPI_Irecv(in, 2, MPI_DOUBLE, 0, tag, comm, &request);
    MPI_Send(&out, 1, MPI_DOUBLE, 0, tag, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void *work(void *parent)
{
    const int tag = (int)((MPI_Comm *)parent - parents);
    MPI_Comm own;

    for (int i = 0; i < MESSAGES; i++) {
        send_to_self(MPI_COMM_WORLD, tag);
        if (i % MESSAGES_PER_COMM == 0) {
            MPI_Comm_dup(parents[tag], &own);
            send_to_self(own, tag);
            MPI_Comm_free(&own);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(MPI_COMM_SELF, &parents[i]);
    for (int wave = 0; wave < WAVES; wave++) {
        for (int i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, work, &parents[i]);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
    }
    return MPI_Finalize() || provided != MPI_THREAD_MULTIPLE;
}

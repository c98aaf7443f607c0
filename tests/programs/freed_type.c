/*
 * On one rank, a thread frees the datatype of a send that another thread is in, receives the
 * message, and makes larger types that can take the handle. 20 messages of 100 B.
 */
#include <mpi.h>
#include <pthread.h>

enum { MESSAGES = 20, BYTES = 100 };

static MPI_Datatype type;
static char out[BYTES], in[BYTES];

static void *send_one(void *unused)
{
    MPI_Ssend(out, 1, type, 0, 0, MPI_COMM_WORLD);
    return NULL;
}

int main(int argc, char **argv)
{
    MPI_Datatype larger;
    pthread_t sender;
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Type_contiguous(BYTES, MPI_BYTE, &type);
        MPI_Type_commit(&type);
        pthread_create(&sender, NULL, send_one, NULL);
        MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Type_free(&(MPI_Datatype){ type });
        MPI_Recv(in, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Type_contiguous(1000 * BYTES, MPI_BYTE, &larger);
        MPI_Type_commit(&larger);
        pthread_join(sender, NULL);
        MPI_Type_free(&larger);
    }
    return MPI_Finalize();
}

/*
 * On three ranks, a communicator, a datatype and requests are used and freed, twice, with another
 * meaning each time. Rank 0 prints which kinds of handle MPI really gave out again.
 */
#include <mpi.h>
#include <stdio.h>

enum { MESSAGES = 3000 };

struct handles {
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Request request;
};

/* Its ranks are world rank 0 and then the partner. Each message is one element of that size. */
static struct handles use(const char *name, int rank, int partner, int bytes)
{
    static char out[64], in[64];
    MPI_Request *requests = (MPI_Request[MESSAGES + 1]){ 0 };
    struct handles used, copy;

    MPI_Comm_split(MPI_COMM_WORLD, rank == 0 || rank == partner, rank, &used.comm);
    MPI_Type_contiguous(bytes, MPI_BYTE, &used.type);
    MPI_Type_commit(&used.type);
    if (rank == 0 || rank == partner) {
        MPI_Comm_set_name(used.comm, name);
        if (rank == 0)
            MPI_Send_init(out, 1, used.type, 1, 0, used.comm, &used.request);
        else
            MPI_Recv_init(in, 1, used.type, 0, 0, used.comm, &used.request);
        copy = used;
        MPI_Start(&copy.request);
        MPI_Wait(&copy.request, MPI_STATUS_IGNORE);
        MPI_Request_free(&copy.request);
    }
    /* Enough of them for the probe to remember the way. */
    for (int i = 0; i < MESSAGES && rank == 0; i++)
        MPI_Isend(out, 1, used.type, 1, 0, used.comm, &requests[i]);
    if (rank == 0)
        MPI_Waitall(MESSAGES, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MESSAGES && rank == partner; i++)
        MPI_Recv(in, 1, used.type, 0, 0, used.comm, MPI_STATUS_IGNORE);
    copy = used;
    MPI_Type_free(&copy.type);
    MPI_Comm_free(&copy.comm);
    return used;
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const struct handles first = use("first", rank, 1, 10), second = use("second", rank, 2, 30);
    if (rank == 0)
        printf("%s%s%s\n", first.comm == second.comm ? "comm " : "",
               first.type == second.type ? "type " : "",
               first.request == second.request ? "request" : "");
    return MPI_Finalize();
}

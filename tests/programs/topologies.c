/*
 * On four ranks: world rank 3 faces ranks 2, 1 and 0, in that order, across an intercommunicator;
 * and in a graph on the reversed world, its rank 0 is the only neighbour of all the others.
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    static char out[4000], in[4000];
    MPI_Comm side, bridge, reversed, star;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int alone = rank == 3;

    MPI_Comm_split(MPI_COMM_WORLD, alone, -rank, &side);
    MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, alone ? 2 : 3, 0, &bridge);
    MPI_Comm_set_name(bridge, "bridge");
    for (int remote = 0; remote < 3 && alone; remote++)
        MPI_Send(out, 10 * (remote + 1), MPI_BYTE, remote, 0, bridge);
    if (!alone)
        MPI_Recv(in, 30, MPI_BYTE, 0, 0, bridge, MPI_STATUS_IGNORE);
    MPI_Gather(out, 100, MPI_BYTE, in, 100, MPI_BYTE, alone ? MPI_ROOT : 0, bridge);

    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    MPI_Graph_create(reversed, 4, (int[]){ 3, 4, 5, 6 }, (int[]){ 1, 2, 3, 0, 0, 0 }, 0, &star);
    MPI_Comm_set_name(star, "star");
    MPI_Neighbor_alltoall(out, 1000, MPI_BYTE, in, 1000, MPI_BYTE, star);
    return MPI_Finalize();
}

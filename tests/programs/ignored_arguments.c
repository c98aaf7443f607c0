/* On two ranks: every argument that MPI ignores is one that it would be fatal to use. */
#include <mpi.h>

#define NO_ARRAY ((void *)8)
#define NO_TYPE ((MPI_Datatype)8)
#define NO_BLOCK NO_ARRAY, 1 << 30, NO_TYPE
#define NO_BLOCKS NO_ARRAY, NO_ARRAY, NO_ARRAY, NO_TYPE
#define IN_PLACE MPI_IN_PLACE, 1 << 30, NO_TYPE
#define BLOCK data, 5, MPI_INT
#define BLOCKS data, (int[]){ 5, 5 }, (int[]){ 0, 5 }, MPI_INT

int main(int argc, char **argv)
{
    static int data[10];
    MPI_Comm world = MPI_COMM_WORLD;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    if (rank == 0) {
        MPI_Gather(IN_PLACE, BLOCK, 0, world);
        MPI_Gatherv(IN_PLACE, BLOCKS, 0, world);
        MPI_Scatter(BLOCK, IN_PLACE, 0, world);
        MPI_Scatterv(BLOCKS, IN_PLACE, 0, world);
        MPI_Reduce(MPI_IN_PLACE, BLOCK, MPI_SUM, 0, world);
    } else {
        MPI_Gather(BLOCK, NO_BLOCK, 0, world);
        MPI_Gatherv(BLOCK, NO_BLOCKS, 0, world);
        MPI_Scatter(NO_BLOCK, BLOCK, 0, world);
        MPI_Scatterv(NO_BLOCKS, BLOCK, 0, world);
        MPI_Reduce(data, NO_ARRAY, 5, MPI_INT, MPI_SUM, 0, world);
    }
    MPI_Allgather(IN_PLACE, BLOCK, world);
    MPI_Allgatherv(IN_PLACE, BLOCKS, world);
    MPI_Alltoall(IN_PLACE, BLOCK, world);
    MPI_Alltoallv(MPI_IN_PLACE, NO_ARRAY, NO_ARRAY, NO_TYPE, BLOCKS, world);
    MPI_Alltoallw(MPI_IN_PLACE, NO_ARRAY, NO_ARRAY, NO_ARRAY, data, (int[]){ 5, 5 },
                  (int[]){ 0, 20 }, (MPI_Datatype[]){ MPI_INT, MPI_INT }, world);
    return MPI_Finalize();
}

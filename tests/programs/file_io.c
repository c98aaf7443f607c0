/* Only MPI-IO, in a pattern for which the library has the ranks exchange their data. */
#include <mpi.h>

int main(int argc, char **argv)
{
    static int data[1000];
    MPI_Datatype interleaved;
    MPI_File file;
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Type_vector(1000, 1, size, MPI_INT, &interleaved);
    MPI_Type_commit(&interleaved);
    MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 4L * rank, MPI_INT, interleaved, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data, 1000, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, data, 1000, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    return MPI_Finalize();
}

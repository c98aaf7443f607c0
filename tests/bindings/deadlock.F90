! Two ranks wait for each other, with tags 7 and 8, until they are killed.
program deadlock
    use mpi_f08
    implicit none
    integer :: rank, word

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Recv(word, 1, MPI_INTEGER, 1 - rank, 7 + rank, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Finalize()
end program

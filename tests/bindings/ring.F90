! ring.c in each of Fortran's bindings.
program ring_of_ranks
#if defined(BINDING_f08)
    use mpi_f08
    implicit none
    type(MPI_Comm) :: ring
    type(MPI_Request) :: request
#elif defined(BINDING_module)
    use mpi
    implicit none
    integer :: ring, request
#else
    implicit none
    include 'mpif.h'
    integer :: ring, request
#endif
    integer :: outgoing(25) = 0, incoming(100) = 0, rank, ranks, round, error

    call MPI_Init(error)
    call MPI_Comm_dup(MPI_COMM_WORLD, ring, error)
    call MPI_Comm_set_name(ring, 'ring', error)
    call MPI_Comm_rank(ring, rank, error)
    call MPI_Comm_size(ring, ranks, error)
    do round = 1, 10
        call MPI_Irecv(incoming, 100, MPI_INTEGER, mod(rank + ranks - 1, ranks), 0, ring, request, error)
        call MPI_Send(outgoing, 25, MPI_INTEGER, mod(rank + 1, ranks), 0, ring, error)
        call MPI_Wait(request, MPI_STATUS_IGNORE, error)
        call MPI_Allreduce(MPI_IN_PLACE, incoming, 3, MPI_INTEGER, MPI_SUM, ring, error)
    end do
    call MPI_Comm_free(ring, error)
    call MPI_Finalize(error)
end program

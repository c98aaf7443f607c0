! Each rank sends itself 3 messages of 40 bytes in "inner", and one more in "outer" around it.
include 'mpiacct.f90'

program regions
    use mpi_f08
    use mpiacct
    implicit none
    character(len=20) :: padded = 'inner'
    integer :: round

    call MPI_Init()
    call mpiacct_region_begin('outer')
    do round = 1, 3
        call mpiacct_region_begin(padded)
        call pass()
        call mpiacct_region_end('inner')
    end do
    call pass()
    call mpiacct_region_end('outer')
    call MPI_Finalize()
contains
    subroutine pass()
        integer :: words(10) = 0

        call MPI_Sendrecv_replace(words, 10, MPI_INTEGER, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE)
    end subroutine
end program

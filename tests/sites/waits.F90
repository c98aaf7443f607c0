! As waits.c, through the binding that BINDING_header, BINDING_module or BINDING_f08 chooses.
#define TIMED(statement) start = MPI_Wtime(); statement; call note(__LINE__)

module solver
#if defined(BINDING_f08)
  use mpi_f08
#elif defined(BINDING_module)
  use mpi
#endif
  use iso_c_binding
  implicit none
#ifdef BINDING_header
  include 'mpif.h'
#endif
  integer, parameter :: words = 90000
  double precision :: seconds(200) = 0, start, a(words) = 0, b(words)
  integer :: e

  interface
    subroutine usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value :: microseconds
    end subroutine
  end interface

contains

  subroutine note(line)
    integer, intent(in) :: line
    seconds(line) = seconds(line) + (MPI_Wtime() - start)
  end subroutine

  subroutine exchange(rank)
    integer, intent(in) :: rank
    if (rank == 0) then
      TIMED(call MPI_Recv(a, 1, MPI_DOUBLE_PRECISION, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e))
      TIMED(call MPI_Recv(a, 1, MPI_DOUBLE_PRECISION, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, e))
    else
      call usleep(200000)
      TIMED(call MPI_Send(a, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, e))
      call usleep(100000)
      TIMED(call MPI_Send(a, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, e))
    end if
  end subroutine
end module

program waits
  use solver
  integer :: rank, line

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call exchange(rank)
  call usleep(rank * 80000)
  TIMED(call MPI_Barrier(MPI_COMM_WORLD, e))
  call reduce
  call MPI_Finalize(e)
  do line = 1, size(seconds)
    if (seconds(line) > 0) print '(i0, 1x, f0.9)', line, seconds(line)
    flush (6)
  end do

contains

  subroutine reduce
    integer :: round
    do round = 1, 1000
      TIMED(call MPI_Allreduce(a, b, words, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_SELF, e))
      TIMED(call MPI_Allreduce(a, b, words / 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_SELF, e))
    end do
  end subroutine
end program

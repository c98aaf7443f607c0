! Lets a Fortran program name its regions, as mpiacct.h does for C. Compile this file with the
! program, or include it above the first program unit. Unmonitored, the calls do nothing.
!
!     use mpiacct
!     call mpiacct_region_begin("solve")
!     call mpiacct_region_end("solve")
module mpiacct
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: mpiacct_region_begin, mpiacct_region_end

    interface
        function dlsym(handle, symbol) bind(c, name="dlsym")
            import :: c_ptr, c_funptr, c_char
            type(c_ptr), value :: handle
            character(kind=c_char), intent(in) :: symbol(*)
            type(c_funptr) :: dlsym
        end function
    end interface

    abstract interface
        subroutine region_marker(name, max_length) bind(c)
            import :: c_char, c_size_t
            character(kind=c_char), intent(in) :: name(*)
            integer(c_size_t), value :: max_length
        end subroutine
    end interface

    ! Threads that look at once all store the same address, and store it before the flag.
    type :: probe_function
        type(c_funptr) :: address = c_null_funptr
        logical :: looked_up = .false.
    end type

    type(probe_function), volatile, save :: begin_marker, end_marker

contains

    subroutine mpiacct_region_begin(name)
        character(len=*), intent(in) :: name

        call mark(begin_marker, "mpiacct_probe_region_begin" // c_null_char, name)
    end subroutine

    subroutine mpiacct_region_end(name)
        character(len=*), intent(in) :: name

        call mark(end_marker, "mpiacct_probe_region_end" // c_null_char, name)
    end subroutine

    subroutine mark(probe, symbol, name)
        type(probe_function), volatile :: probe
        character(len=*), intent(in) :: symbol, name
        procedure(region_marker), pointer :: marker

        if (.not. probe%looked_up) then
            probe%address = dlsym(c_null_ptr, symbol)
            probe%looked_up = .true.
        end if
        if (.not. c_associated(probe%address)) return
        call c_f_procpointer(probe%address, marker)
        call marker(name, len_trim(name, c_size_t))
    end subroutine
end module

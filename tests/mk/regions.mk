# The Fortran programs of the tests of regions and hangs.
define fortran_program
TEST_PROGRAMS += $(BUILD)/tests/programs/$2-fortran.$1
$(BUILD)/tests/programs/$2-fortran.$1: tests/bindings/$2.F90 include/mpiacct.f90
	$$(call say,MPIFC)
	$(Q)mkdir -p $$@.modules && mpifort.$1 -O2 -g -Iinclude -J$$@.modules -o $$@ $$<
endef
$(foreach mpi,$(MPIS),$(foreach name,regions deadlock,$(eval $(call fortran_program,$(mpi),$(name)))))

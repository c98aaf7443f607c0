# Programs for the probe's tests that take more than one C file and an MPI.
PLAIN_COMPILE = -std=gnu11 -O1 -g -w -I. -o $@ $(filter %.c,$^)

define probe_programs
$(BUILD)/tests/programs/generator.$1: $(wildcard tests/generator/*)
	$$(call say,MPICC)
	$(Q)$(CC) $$(PLAIN_COMPILE) $(mpi_cflags.$1) $(mpi_libs.$1)

$(BUILD)/tests/programs/tool.$1: tests/bindings/tool.c
	$$(call say,MPICC)
	$(Q)$(CC) $$(PLAIN_COMPILE) -shared -fPIC $(mpi_cflags.$1) $(mpi_libs.$1)

$(BUILD)/tests/programs/ring-c.$1: tests/bindings/ring.c
	$$(call say,MPICC)
	$(Q)$(CC) $$(PLAIN_COMPILE) $(mpi_cflags.$1) $(mpi_libs.$1)

$(BUILD)/tests/programs/ring-cxx.$1: tests/bindings/ring.c
	$$(call say,MPICXX)
	$(Q)mpicxx.$1 -w -o $$@ -x c++ $$<

$(BUILD)/tests/programs/ring-fortran-%.$1: tests/bindings/ring.F90
	$$(call say,MPIFC)
	$(Q)mpifort.$1 -w -fallow-argument-mismatch -DBINDING_$$* -o $$@ $$<

TEST_PROGRAMS += $(patsubst %,$(BUILD)/tests/programs/%.$1,generator tool ring-c ring-cxx \
	ring-fortran-header ring-fortran-module ring-fortran-f08)
endef
$(foreach mpi,$(MPIS),$(eval $(call probe_programs,$(mpi))))

$(BUILD)/tests/unit/stopwatch: $(call objects,probe/count/stopwatch.c probe/count/timeline.c \
	probe/runtime/mapping.c $(call sources,probe/usage))

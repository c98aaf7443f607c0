# tests/programs/NAME.cc is an MPI program in C++, built as NAME.openmpi and NAME.mpich.
define mpi_cxx_program
TEST_PROGRAMS += $(patsubst tests/programs/%.cc,$(BUILD)/tests/programs/%.$1,$(wildcard tests/programs/*.cc))
$(BUILD)/tests/programs/%.$1: tests/programs/%.cc
	$$(call say,MPICXX)
	$(Q)mpicxx.$1 -O2 -g -w -I. -o $$@ $$< -pthread
endef
$(foreach mpi,$(MPIS),$(eval $(call mpi_cxx_program,$(mpi))))

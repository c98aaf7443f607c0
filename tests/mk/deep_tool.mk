define deep_tool
TEST_PROGRAMS += $(BUILD)/tests/programs/deep_tool.$1
$(BUILD)/tests/programs/deep_tool.$1: tests/bindings/deep_tool.c
	$$(call say,MPICC)
	$(Q)$(CC) -O1 -g -w -shared -fPIC -o $$@ $$< $(mpi_cflags.$1) $(mpi_libs.$1)
endef
$(foreach mpi,$(MPIS),$(eval $(call deep_tool,$(mpi))))

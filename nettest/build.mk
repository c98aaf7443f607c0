# Only nettest/mpi depends on an MPI's ABI, and only nettest/pair on UCX.
# From 1.18 on, UCX's headers use the keywords asm and typeof.
UCX_CFLAGS := $(call package_cflags,ucx)
UCX_HEADERS := ucp/api/ucp.h ucs/config/global_opts.h ucs/debug/log_def.h
flags.nettest/pair := -std=gnu11 $(UCX_CFLAGS)
UCX_LIBS := $(call usable,$(UCX_HEADERS),$(flags.nettest/pair),$(call package_libs,ucx))
$(if $(UCX_LIBS),,$(call left_out,A usable UCX,"mpiacct-nettest pair",libucx-dev))
flags.nettest := -DHAVE_UCX=$(if $(UCX_LIBS),1,0)

NETTEST_SOURCES := $(filter-out %/main.c nettest/mpi/% $(if $(UCX_LIBS),,nettest/pair/%),$(call sources,nettest))
$(call objects,$(call sources,nettest)): $(call remember,ucx,$(UCX_CFLAGS) $(UCX_LIBS))
$(eval $(call archive,nettest,$(call objects,$(NETTEST_SOURCES))))
NETTEST := $(BUILD)/lib/nettest.a

# $(call nettest_program,MPI,NAME)
define nettest_program
TREE_FILES += $(TREE)/bin/$2
$(BUILD)/obj/$1/nettest/%.o: nettest/%.c $(FLAGS_STAMP) | generated
	$$(call say,CC)
	$(Q)$$(COMPILE) $(mpi_cflags.$1) -c -o $$@ $$<

$(TREE)/bin/$2: EXTRA_LIBS += $(mpi_libs.$1) $(UCX_LIBS) -ldl
$(TREE)/bin/$2: $(call objects,nettest/main.c $(addprefix $1/,$(call sources,nettest/mpi))) $(NETTEST) $(COMMON)
	$$(link_program)
endef
$(foreach mpi,$(MPIS),$(eval $(call nettest_program,$(mpi),mpiacct-nettest$(filter-out .openmpi,.$(mpi)))))

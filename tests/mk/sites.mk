# Programs with known waits at known lines, built as users build theirs.
SITES_FLAGS = -O2 -g -w -o $@
SITES_LINK = -Wl,-rpath,'$$ORIGIN' -L$(@D) -l:$(notdir $(filter %.so,$^))

define sites_programs
$(BUILD)/tests/programs/libwaits-c.$1.so: tests/sites/waits.c
	$$(call say,MPICC)
	$(Q)mpicc.$1 $$(SITES_FLAGS) -shared -fPIC -DLIBRARY $$<

$(BUILD)/tests/programs/waits-c.$1: tests/sites/waits.c $(BUILD)/tests/programs/libwaits-c.$1.so
	$$(call say,MPICC)
	$(Q)mpicc.$1 $$(SITES_FLAGS) $$< $$(SITES_LINK)

$(BUILD)/tests/programs/libwaits-cxx.$1.so: tests/sites/waits.c
	$$(call say,MPICXX)
	$(Q)mpicxx.$1 $$(SITES_FLAGS) -shared -fPIC -DLIBRARY -x c++ $$<

$(BUILD)/tests/programs/waits-cxx.$1: tests/sites/waits.c $(BUILD)/tests/programs/libwaits-cxx.$1.so
	$$(call say,MPICXX)
	$(Q)mpicxx.$1 $$(SITES_FLAGS) -no-pie -x c++ $$< $$(SITES_LINK)

$(BUILD)/tests/programs/waits-fortran-%.$1: tests/sites/waits.F90
	$$(call say,MPIFC)
	$(Q)mkdir -p $$@.modules
	$(Q)mpifort.$1 $$(SITES_FLAGS) -J$$@.modules -ffree-line-length-none -fallow-argument-mismatch \
		-DBINDING_$$* $$<

TEST_PROGRAMS += $(patsubst %,$(BUILD)/tests/programs/waits-%.$1,c cxx fortran-header fortran-module \
	fortran-f08)
endef
$(foreach mpi,$(MPIS),$(eval $(call sites_programs,$(mpi))))

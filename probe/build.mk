# The probe is loaded into programs that were built without sanitizers, so it cannot use their
# run-time libraries: a sanitized build gives it only the checks that trap by themselves.
PROBE_SANITIZER := $(if $(findstring undefined,$(SANITIZE)),-fsanitize=undefined -fsanitize-undefined-trap-on-error)
PROBE_COMPILE = $(filter-out $(SANITIZER),$(COMPILE)) $(PROBE_SANITIZER) -fno-plt -ftls-model=initial-exec \
	-include probe/runtime/old_glibc.h -fno-lto
PROBE_LINK = $(filter-out $(SANITIZER),$(LINK)) -shared -Wl,-z,defs,-z,nodelete,-z,noexecstack

# glibc 2.34 moved libdl and libpthread into libc. Older loaders look for a function only in the
# library that it was linked from, so the probe is linked to empty stand-ins for those two.
PROBE_LIBS := $(BUILD)/lib/old-glibc/libdl.so.2 $(BUILD)/lib/old-glibc/libpthread.so.0
$(PROBE_LIBS): $(BUILD)/lib/old-glibc/%: probe/runtime/%.map probe/build.mk $(FLAGS_STAMP)
	$(call say,GEN)
	$(Q)$(CC) -E -P -x c -o $@.map $<
	$(Q)sed -n 's/^ *\([a-z0-9_]*\);/void \1(void) {}/p' $@.map >$@.c
	$(Q)$(CC) $@.c -w -shared -nostdlib -Wl,-soname,$*,--version-script=$@.map -o $@

probe_objects = $(patsubst %.c,$(BUILD)/obj/preload/%.o,$(call sources,$1))

$(BUILD)/obj/preload/%.o: %.c probe/runtime/old_glibc.h $(FLAGS_STAMP) | generated
	$(call say,CC)
	$(Q)$(PROBE_COMPILE) $(call folder_flags,$<) -c -o $@ $<

$(BUILD)/obj/preload/%.o: %.S $(FLAGS_STAMP)
	$(call say,AS)
	$(Q)$(CC) -I. $(CPPFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/gen/shim.map: probe/shim/exports.map $(wildcard probe/rcache/exports)
	$(call say,GEN)
	$(Q)$(CC) -E -P -I. -x c -o $@ $<

# exports.c writes to the page that holds the symbols, so no code may share it.
SHIM_LAYOUT = -Wl,--version-script=$(filter %.map,$^),--hash-style=gnu,-z,separate-code
SHIM := $(TREE)/lib/mpiacct/libmpiacct.so
TREE_FILES += $(SHIM)
$(SHIM): $(call probe_objects,probe/shim probe/runtime probe/rcache) \
		$(BUILD)/obj/preload/probe/shim/entries.o $(BUILD)/gen/shim.map $(PROBE_LIBS)
	$(call say,LINK)
	$(Q)$(PROBE_LINK) $(SHIM_LAYOUT) -o $@ $(filter %.o,$^) $(PROBE_LIBS)

# Following each variable of some 1,300 wrappers for a debugger would double the time to build them.
$(foreach name,quick timed general,$(BUILD)/obj/%/probe/mpi/$(name).o): PROBE_COMPILE += -g1 $(WRAPPER_CFLAGS)
# Optimising them is a third of the whole build, which one that is only for checking can spare.
WRAPPER_CFLAGS ?= $(if $(SANITIZE),-Og)

# They hold no array, and the check would be a tenth of their work.
$(BUILD)/obj/%/probe/mpi/quick.o $(BUILD)/obj/%/probe/mpi/timed.o: HARDENING += -fno-stack-protector

# A back end needs its MPI's header but is linked to no MPI, so it can never load a second one.
define probe_backend
TREE_FILES += $(TREE)/lib/mpiacct/libmpiacct-$1.so
$(TREE)/lib/mpiacct/libmpiacct-$1.so: $(call probe_objects,probe/count probe/runtime probe/sites probe/usage) \
		$(patsubst %.c,$(BUILD)/obj/preload-$1/%.o,$(call sources,probe/mpi)) $(PROBE_LIBS)
	$$(call say,LINK)
	$(Q)$$(PROBE_LINK) -o $$@ $$^

$(BUILD)/obj/preload-$1/%.o: %.c probe/runtime/old_glibc.h $(FLAGS_STAMP) | generated
	$$(call say,CC)
	$(Q)$$(PROBE_COMPILE) $(mpi_cflags.$1) -c -o $$@ $$<
endef
mpi_cflags.abi := -Iprobe/abi
$(foreach mpi,$(MPIS) abi,$(eval $(call probe_backend,$(mpi))))

TREE_FILES += $(addprefix $(TREE)/,$(wildcard include/*.h include/*.f90))
$(TREE)/include/%: include/%
	$(call say,COPY)
	$(Q)cp $< $@

TREE_FILES += $(TREE)/share/mpiacct/python/mpiacct.py
$(TREE)/share/mpiacct/python/%: include/%
	$(call say,COPY)
	$(Q)cp $< $@

.PHONY: probe
probe: $(filter $(TREE)/lib/mpiacct/libmpiacct%,$(TREE_FILES))

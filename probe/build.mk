# The probe is loaded into programs that were built without sanitizers, so it cannot use their
# run-time libraries: a sanitized build gives it only the checks that trap by themselves.
PROBE_SANITIZER := $(if $(findstring undefined,$(SANITIZE)),-fsanitize=undefined -fsanitize-undefined-trap-on-error)
PROBE_COMPILE = $(filter-out $(SANITIZER),$(COMPILE)) $(PROBE_SANITIZER) -fno-plt -ftls-model=initial-exec \
	-include probe/runtime/old_glibc.h -fno-lto
PROBE_LINK = $(filter-out $(SANITIZER),$(LINK)) -shared -Wl,-z,defs,-z,nodelete,-z,noexecstack
# Before glibc 2.34 these two hold functions that the linker here finds in libc.
PROBE_LIBS := -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0 -Wl,--as-needed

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

# absent.c counts the symbols by the older hash table, and writes to the page that holds them.
SHIM_LAYOUT = -Wl,--version-script=$(filter %.map,$^),--hash-style=both,-z,separate-code
SHIM := $(TREE)/lib/mpiacct/libmpiacct.so
TREE_FILES += $(SHIM)
$(SHIM): $(call probe_objects,probe/shim probe/runtime probe/rcache) \
		$(BUILD)/obj/preload/probe/shim/entries.o $(BUILD)/gen/shim.map
	$(call say,LINK)
	$(Q)$(PROBE_LINK) $(SHIM_LAYOUT) -o $@ $(filter %.o,$^) $(PROBE_LIBS)

# They hold no array, and the check would be a tenth of their work.
$(BUILD)/obj/%/probe/mpi/quick.o: HARDENING += -fno-stack-protector

# A back end needs its MPI's header but is linked to no MPI, so it can never load a second one.
define probe_backend
TREE_FILES += $(TREE)/lib/mpiacct/libmpiacct-$1.so
$(TREE)/lib/mpiacct/libmpiacct-$1.so: $(call probe_objects,probe/count probe/runtime) \
		$(patsubst %.c,$(BUILD)/obj/preload-$1/%.o,$(call sources,probe/mpi))
	$$(call say,LINK)
	$(Q)$$(PROBE_LINK) -o $$@ $$^ $(PROBE_LIBS)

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

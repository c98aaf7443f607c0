# The probe is loaded into programs that were built without sanitizers, so it cannot use their
# run-time libraries: a sanitized build gives it only the checks that trap by themselves.
PROBE_SANITIZER := $(if $(findstring undefined,$(SANITIZE)),-fsanitize=undefined -fsanitize-undefined-trap-on-error)
PROBE_COMPILE = $(filter-out $(SANITIZER),$(COMPILE)) $(PROBE_SANITIZER) -fno-plt -ftls-model=initial-exec
PROBE_LINK = $(filter-out $(SANITIZER),$(LINK)) -shared -Wl,-z,defs,-z,nodelete,-z,noexecstack

probe_objects = $(patsubst %.c,$(BUILD)/obj/preload/%.o,$(call sources,$1))

$(BUILD)/obj/preload/%.o: %.c $(FLAGS_STAMP) | generated
	$(call say,CC)
	$(Q)$(PROBE_COMPILE) $(call folder_flags,$<) -c -o $@ $<

$(BUILD)/gen/shim.map: probe/shim/exports.map $(wildcard probe/rcache/exports)
	$(call say,GEN)
	$(Q)$(CC) -E -P -I. -x c -o $@ $<

SHIM := $(TREE)/lib/mpiacct/libmpiacct.so
TREE_FILES += $(SHIM)
$(SHIM): $(call probe_objects,probe/shim probe/runtime probe/rcache) $(BUILD)/gen/shim.map
	$(call say,LINK)
	$(Q)$(PROBE_LINK) -Wl,--version-script=$(filter %.map,$^) -o $@ $(filter %.o,$^) -ldl -pthread

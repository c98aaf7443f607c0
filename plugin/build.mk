# Slurm's programs load the plugin, so like the probe it cannot use a sanitizer's run-time library.
PLUGIN_COMMON := child config config_keys environment error executable files ompi_monitoring \
	parts paths port_layouts port_values ports quantity roster solitude summary user_room
PLUGIN_SOURCES := $(call sources,plugin) $(PLUGIN_COMMON:%=common/%.c)

$(BUILD)/obj/spank/%.o: %.c $(FLAGS_STAMP) | generated
	$(call say,CC)
	$(Q)$(filter-out $(SANITIZER),$(COMPILE)) $(PROBE_SANITIZER) -c -o $@ $<

PLUGIN := $(TREE)/lib/mpiacct/spank_mpiacct.so
TREE_FILES += $(PLUGIN)
$(PLUGIN): $(PLUGIN_SOURCES:%.c=$(BUILD)/obj/spank/%.o) plugin/exports.map
	$(call say,LINK)
	$(Q)$(filter-out $(SANITIZER),$(LINK)) -shared -Wl,--version-script=plugin/exports.map -o $@ \
		$(filter %.o,$^) $(call package_libs,inih) -ldl

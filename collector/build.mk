# A main.c starts a program; everything else goes into the archive.
$(eval $(call archive,collector,$(call objects,$(filter-out %/main.c collector/namer/%,$(call sources,collector)))))
COLLECTOR := $(BUILD)/lib/collector.a $(STORE)

$(eval $(call registry,collector/dumps/kinds))

TREE_FILES += $(TREE)/lib/mpiacct/mpiacct-collect
$(TREE)/lib/mpiacct/mpiacct-collect: $(call objects,collector/node/main.c) $(COLLECTOR)
	$(link_program)

# The C++ library is only for its demangler.
flags.collector/namer := $(call package_cflags,libdw)
TREE_FILES += $(TREE)/lib/mpiacct/mpiacct-name
$(TREE)/lib/mpiacct/mpiacct-name: EXTRA_LIBS += $(call package_libs,libdw) -l:libstdc++.so.6 -lrt
$(TREE)/lib/mpiacct/mpiacct-name: $(call objects,$(call sources,collector/namer)) $(COLLECTOR)
	$(link_program)

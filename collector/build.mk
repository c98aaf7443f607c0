# A main.c starts a program; everything else goes into the archive.
$(eval $(call archive,collector,$(call objects,$(filter-out %/main.c,$(call sources,collector)))))
COLLECTOR := $(BUILD)/lib/collector.a $(STORE)

$(eval $(call registry,collector/dumps/kinds))

TREE_FILES += $(TREE)/lib/mpiacct/mpiacct-collect
$(TREE)/lib/mpiacct/mpiacct-collect: $(call objects,collector/node/main.c) $(COLLECTOR)
	$(link_program)

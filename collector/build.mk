# A main.c starts a program; everything else goes into the archive.
COLLECTOR_SOURCES := $(filter-out %/main.c,$(call sources,collector))
$(eval $(call archive,collector,$(call objects,$(COLLECTOR_SOURCES)) $(BUILD)/obj/embedded/sql_files.o))
COLLECTOR := $(BUILD)/lib/collector.a $(COMMON)

$(eval $(call registry,collector/store/tables))
$(eval $(call registry,collector/dumps/kinds))

include $(wildcard collector/*/build.mk)

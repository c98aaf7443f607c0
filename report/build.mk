# A main.c starts a program; everything else goes into the archive.
# A build.mk in a subfolder may add to REPORT_OBJECTS and REPORT_LIBS, or filter REPORT_SOURCES.
REPORT_SOURCES := $(filter-out %/main.c,$(call sources,report))
REPORT_OBJECTS :=
REPORT_LIBS :=
include $(wildcard report/*/build.mk)

$(eval $(call archive,report,$(call objects,$(REPORT_SOURCES)) $(REPORT_OBJECTS)))
REPORT := $(BUILD)/lib/report.a

$(eval $(call registry,report/commands))
$(eval $(call registry,report/findings))

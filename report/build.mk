# A main.c starts a program; everything else goes into the archive.
# A build.mk in a subfolder may add to REPORT_OBJECTS and REPORT_LIBS, or filter REPORT_SOURCES.
REPORT_SOURCES := $(filter-out %/main.c,$(call sources,report))
REPORT_OBJECTS :=
REPORT_LIBS :=
include $(wildcard report/*/build.mk)

# Tables of columns leave out the last member where it does not apply.
$(foreach folder,$(sort $(dir $(REPORT_SOURCES))),$(eval flags.$(folder:/=) += -Wno-missing-field-initializers))

$(eval $(call archive,report,$(call objects,$(REPORT_SOURCES)) $(REPORT_OBJECTS)))
REPORT := $(BUILD)/lib/report.a

$(eval $(call registry,report/commands))
$(eval $(call registry,report/findings))

TREE_FILES += $(TREE)/bin/mpiacct
$(TREE)/bin/mpiacct: EXTRA_LIBS += $(REPORT_LIBS)
$(TREE)/bin/mpiacct: $(call objects,report/main.c) $(REPORT) $(COLLECTOR)
	$(link_program)

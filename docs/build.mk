# Man pages, bash completion and docs/fields.md. What they say of commands, options and fields is
# written by report/manual from the tables that --help reads.
.PHONY: fields lint-fields

MANUAL := $(BUILD)/manual
$(MANUAL): EXTRA_LIBS += $(REPORT_LIBS)
$(MANUAL): $(call objects,report/manual/main.c) $(REPORT) $(COLLECTOR)
	$(link_program)

# docs/man/NAME.N.scd becomes share/man/manN/NAME.N.
define man_page
TREE_FILES += $(TREE)/share/man/man$(subst .,,$(suffix $1))/$1
$(TREE)/share/man/man$(subst .,,$(suffix $1))/$1: $(if $(filter mpiacct.1,$1),$(BUILD)/gen,docs/man)/$1.scd
	$$(call say,MAN)
	$(Q)scdoc <$$< >$$@
endef
$(foreach source,$(wildcard docs/man/*.scd),$(eval $(call man_page,$(basename $(notdir $(source))))))

$(BUILD)/gen/mpiacct.1.scd: docs/man/mpiacct.1.scd $(MANUAL)
	$(call say,GEN)
	$(Q)$(MANUAL) page <$< >$@

TREE_FILES += $(TREE)/share/bash-completion/completions/mpiacct
$(TREE)/share/bash-completion/completions/mpiacct: report/manual/completion.bash $(MANUAL)
	$(call say,GEN)
	$(Q){ cat $< && $(MANUAL) words; } >$@

fields: $(MANUAL)
	$(Q)$(MANUAL) fields >docs/fields.md

run-lint: lint-fields
lint-fields: $(MANUAL)
	$(Q)$(MANUAL) fields | diff docs/fields.md - || { echo 'docs/fields.md is stale: run "make fields"'; exit 1; }

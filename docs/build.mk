# Man pages, bash completion and docs/fields.md. What they say of commands, options, fields and
# configuration keys is written by report/manual from the programs' own tables.
.PHONY: fields lint-fields

MANUAL := $(BUILD)/manual
$(MANUAL): EXTRA_LIBS += $(REPORT_LIBS)
$(MANUAL): $(call objects,report/manual/main.c) $(REPORT) $(COLLECTOR)
	$(link_program)

# docs/man/NAME.N.scd becomes share/man/manN/NAME.N.
define man_page
TREE_FILES += $(TREE)/share/man/man$(subst .,,$(suffix $1))/$1
$(TREE)/share/man/man$(subst .,,$(suffix $1))/$1: $(BUILD)/gen/$1.scd
	$$(call say,MAN)
	$(Q)scdoc <$$< >$$@
endef
NETTEST_PROGRAM := $(firstword $(filter $(TREE)/bin/mpiacct-nettest%,$(TREE_FILES)))
MAN_SOURCES := $(filter-out $(if $(NETTEST_PROGRAM),,%nettest.1.scd),$(wildcard docs/man/*.scd))
$(foreach source,$(MAN_SOURCES),$(eval $(call man_page,$(basename $(notdir $(source))))))

$(BUILD)/gen/%.scd: docs/man/%.scd $(MANUAL)
	$(call say,GEN)
	$(Q)$(MANUAL) page <$< >$@

$(BUILD)/gen/mpiacct-nettest.1.scd: docs/man/mpiacct-nettest.1.scd $(NETTEST_PROGRAM)
	$(call say,GEN)
	$(Q)$(NETTEST_PROGRAM) --help >$@.help
	$(Q)sed -n '/^Options/,/^Examples/{/^Examples/!p}' $@.help | sed -e '/^; HELP$$/{r /dev/stdin' -e 'd}' $< >$@

TREE_FILES += $(TREE)/share/bash-completion/completions/mpiacct
$(TREE)/share/bash-completion/completions/mpiacct: report/manual/completion.bash $(MANUAL)
	$(call say,GEN)
	$(Q){ cat $< && $(MANUAL) words; } >$@

fields: $(MANUAL)
	$(Q)$(MANUAL) fields >docs/fields.md

run-lint: lint-fields
lint-fields: $(MANUAL)
	$(Q)$(MANUAL) fields | diff docs/fields.md - || { echo 'docs/fields.md is stale: run "make fields"'; exit 1; }

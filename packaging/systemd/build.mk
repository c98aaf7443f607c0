# A unit needs absolute paths, so these are the only files of the tree that depend on PREFIX.
UNITS := $(notdir $(wildcard packaging/systemd/*.service packaging/systemd/*.timer))
TREE_FILES += $(addprefix $(TREE)/lib/systemd/system/,$(UNITS))

$(TREE)/lib/systemd/system/%: packaging/systemd/% $(call remember,units,$(PREFIX))
	$(call say,GEN)
	$(Q)sed 's|@PREFIX@|$(PREFIX)|' $< >$@

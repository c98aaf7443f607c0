# make lint [ONLY='probe/ tests/unit/x.c'] checks everything, or the paths that start so.
.PHONY: run-lint format lint-format lint-tidy lint-shell lint-folders lint-warnings

CODE_FOLDERS := $(wildcard common collector include nettest plugin probe report server store tests mk packaging docs .ci)
code = $(filter $(addsuffix %,$(or $(ONLY),$(CODE_FOLDERS))),$(sort $(shell find $(CODE_FOLDERS) -type f $1)))
C_FILES = $(call code,-name '*.[ch]')
SHELL_FILES = $(call code,\( -name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -name run \))

# How far the analyzer explores each function. Clang's own 225000 is too slow for CI.
TIDY_NODES ?= 15000

run-lint: lint-format lint-shell lint-folders lint-warnings lint-tidy

format:
	$(Q)clang-format -i $(C_FILES) </dev/null

lint-format:
	$(Q)clang-format --dry-run -Werror $(C_FILES) </dev/null

lint-shell:
	$(Q)$(if $(SHELL_FILES),shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES))

lint-folders:
	$(Q)mk/check-folders.sh

lint-warnings:
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/strict WERROR=1 WRAPPER_CFLAGS=-Og all

lint-tidy: $$(patsubst %.c,$(BUILD)/tidy/%.ok,$$(filter %.c,$$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c .clang-tidy | generated
	$(call say,TIDY)
	$(Q)$(CC) $(SOURCE_FLAGS) $(OPENMPI_CFLAGS) $(call folder_flags,$<) -MM -MP -MT $@ -MF $@.d $<
	$(Q)clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(OPENMPI_CFLAGS) $(call folder_flags,$<) \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES) 2>$@.log || { cat $@.log; exit 1; }
	$(Q)touch $@

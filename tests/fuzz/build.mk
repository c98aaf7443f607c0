# make fuzz [FUZZERS='bundle dump'] [FUZZ_SECONDS=600] runs each tests/fuzz/NAME.c under libFuzzer.
.PHONY: run-fuzz fuzzers

FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))

run-fuzz:
	$(Q)$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang \
		SANITIZE=fuzzer-no-link,address,undefined fuzzers
	$(Q)BUILD=$(BUILD)/fuzz tests/fuzz/run $(FUZZERS)

fuzzers: $(addprefix $(BUILD)/tests/fuzz/,$(FUZZERS))

$(BUILD)/obj/tests/fuzz/%.o: WARNINGS += -Wno-missing-prototypes
$(BUILD)/tests/fuzz/%: EXTRA_LIBS += -fsanitize=fuzzer $(REPORT_LIBS)
$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $$(TEST_ARCHIVES)
	$(link_program)

$(BUILD)/tests/fuzz/ucx_vfs: EXTRA_LIBS += -rdynamic
$(BUILD)/tests/fuzz/ucx_vfs: $(patsubst %,$(BUILD)/obj/probe/rcache/%.o,vfs record series)

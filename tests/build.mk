# make test [TESTS='bundle comms'] runs everything, or the unit tests and bats files so named.
.PHONY: test-programs run-test run-test-wide run-test-sanitized run-test-release run-bench run-soak run-demo

# tests/unit/NAME.c is a cmocka program, linked with tests/support and the product's archives.
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/unit/%,$(wildcard tests/unit/*.c))
WANTED_UNIT_TESTS := $(if $(filter unit,$(or $(TESTS),unit)),$(UNIT_TESTS),$(filter $(addprefix %/,$(TESTS)),$(UNIT_TESTS)))
$(eval $(call archive,support,$(call objects,$(call sources,tests/support))))
TEST_ARCHIVES = $(BUILD)/lib/support.a $(REPORT) $(SERVER) $(COLLECTOR)

$(BUILD)/obj/tests/%.o: WARNINGS += -Wno-unused-parameter -Wno-missing-field-initializers
$(BUILD)/tests/unit/%: EXTRA_LIBS += -lcmocka $(REPORT_LIBS)
$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $$(TEST_ARCHIVES)
	$(link_program)

# tests/tools/NAME.c is a plain program that tests and benchmarks call.
TEST_TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tests/tools/%,$(wildcard tests/tools/*.c))
$(BUILD)/tests/tools/%: $(BUILD)/obj/tests/tools/%.o $$(TEST_ARCHIVES)
	$(link_program)

# tests/programs/NAME.c is an MPI program, built as NAME.openmpi and NAME.mpich.
define mpi_program
TEST_PROGRAMS += $(patsubst tests/programs/%.c,$(BUILD)/tests/programs/%.$1,$(wildcard tests/programs/*.c))
$(BUILD)/tests/programs/%.$1: tests/programs/%.c
	$$(call say,MPICC)
	$(Q)$(CC) -std=gnu11 -O1 -g -w -MMD -MP -MF $$@.d -I. $(mpi_cflags.$1) -o $$@ $$< \
		-Wl,--as-needed $$(EXTRA_LIBS) $(mpi_libs.$1) -pthread -ldl -lm
endef
$(foreach mpi,$(MPIS),$(eval $(call mpi_program,$(mpi))))

# Anything else that tests need has a rule in tests/mk and adds itself to TEST_PROGRAMS.
include $(wildcard tests/mk/*.mk)

test-programs: $(TREE_FILES) $(WANTED_UNIT_TESTS) $(TEST_TOOLS) $(TEST_PROGRAMS)

run-test: test-programs
	$(Q)BUILD=$(BUILD) tests/run $(TESTS)

# make test-wide [TESTS=debian] runs tests/wide: other systems' software, which is downloaded once.
run-test-wide: test-programs
	$(Q)BUILD=$(BUILD) tests/run --wide $(TESTS)

# make test-sanitized runs the parsers and the daemon under ASan and UBSan, the threaded code under
# TSan, and the fuzzers.
run-test-sanitized:
	$(Q)$(MAKE) run-test SANITIZE=address,undefined BUILD=$(BUILD)/asan \
		TESTS='unit daemon formats import meanwhile probe_counts reports site slurm'
	$(Q)$(MAKE) run-test SANITIZE=thread BUILD=$(BUILD)/tsan MPICH_LIBS= \
		TESTS='daemon_parts daemon_scheduler rcache_threads daemon nettest_threads'
	$(Q)$(MAKE) run-fuzz

# make test-release installs the packages and a clone, and upgrades a running cluster.
run-test-release: all run-deb $(BUILD)/tests/programs/known_answer.openmpi
	$(Q)BUILD=$(abspath $(BUILD)) tests/release/run

# make bench [BENCHES='calls site'] runs each tests/bench/NAME.sh.
run-bench: test-programs
	$(Q)for name in $(or $(BENCHES),$(basename $(notdir $(wildcard tests/bench/*.sh)))); do \
		echo "== $$name"; BUILD=$(abspath $(BUILD)) tests/bench/$$name.sh || exit; \
	done

run-soak: test-programs
	$(Q)BUILD=$(BUILD) tests/soak/run

run-demo: all
	$(Q)BUILD=$(BUILD) tests/demo.sh

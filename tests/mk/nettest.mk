# Libraries that tests preload into mpiacct-nettest, and so are built without sanitizers.
SIMULATION := tests/nettest/clock.c tests/nettest/clock.h
SIMULATION_COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -O2 -g -I. -shared -fPIC -o $@ $(filter %.c,$^) -ldl

$(BUILD)/tests/nettest/mpi.so: tests/nettest/mpi.c $(SIMULATION)
	$(call say,CC)
	$(Q)$(SIMULATION_COMPILE) $(OPENMPI_CFLAGS) $(OPENMPI_LIBS)

$(BUILD)/tests/nettest/ucp.so: tests/nettest/ucp.c $(SIMULATION)
	$(call say,CC)
	$(Q)$(SIMULATION_COMPILE) $(UCX_CFLAGS)

TEST_PROGRAMS += $(addprefix $(BUILD)/tests/nettest/,mpi.so ucp.so)

# The parts that need neither MPI nor UCX.
$(addprefix $(BUILD)/tests/,unit/nettest_stats unit/nettest_plan unit/nettest_uplinks unit/nettest_formats fuzz/nettest_greeting): \
	$(call objects,$(addprefix nettest/,options.c plan.c tests.c tiers.c uplinks.c pair/greeting.c pair/payload.c) \
		$(call sources,nettest/stats))

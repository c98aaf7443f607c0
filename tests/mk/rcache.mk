# Programs on UCX itself, without sanitizers since the probe is preloaded into them. Those in
# ucx/system are for the machine's UCX, and those in ucx/1.22.0 for that one of conda-forge.
ucx_flags = $(if $(filter system,$1),,$(foreach prefix,$(shell tests/rig/ucx.sh $1), \
	-isystem $(prefix)/include -L$(prefix)/lib -Wl,-rpath,$(prefix)/lib))
UCX_COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -O2 -g -I. $(call ucx_flags,$*) -o $@ $(filter %.c,$^)
UCX_CACHE := tests/ucx/cache.c tests/ucx/cache.h include/mpiacct_rcache.h

$(BUILD)/tests/ucx/%/drive: tests/ucx/drive.c tests/ucx/clock.c $(UCX_CACHE)
	$(call say,CC)
	$(Q)$(UCX_COMPILE) -fno-pie -no-pie -rdynamic -lucs -lucm -ldl -pthread

$(BUILD)/tests/ucx/%/cost: tests/ucx/cost.c $(UCX_CACHE)
	$(call say,CC)
	$(Q)$(UCX_COMPILE) -lucp -lucs -lucm -ldl

$(BUILD)/tests/ucx/%/future.so: tests/ucx/future.c
	$(call say,CC)
	$(Q)$(UCX_COMPILE) -shared -fPIC -Wl,--no-as-needed -lucs

TEST_PROGRAMS += $(addprefix $(BUILD)/tests/ucx/system/,drive cost future.so)

# This one holds the probe's code itself, so that the sanitizers see it.
flags.tests/ucx := -std=gnu11
$(BUILD)/tests/unit/rcache_threads: EXTRA_LIBS += -rdynamic -lucs -lucm -ldl
$(BUILD)/tests/unit/rcache_threads: \
	$(call objects,tests/ucx/cache.c $(addprefix probe/runtime/,background.c mapping.c selection.c) \
		$(call sources,probe/rcache))
$(BUILD)/tests/unit/rcache: $(call objects,probe/rcache/record.c probe/rcache/series.c)

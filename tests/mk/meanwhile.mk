# Preloaded, and so built without sanitizers.
$(BUILD)/tests/meanwhile/interrupt.so: tests/meanwhile/interrupt.c
	$(call say,CC)
	$(Q)$(CC) -std=gnu11 -D_GNU_SOURCE -O1 -g -shared -fPIC -o $@ $< -ldl

TEST_PROGRAMS += $(BUILD)/tests/meanwhile/interrupt.so

$(BUILD)/tests/unit/dumps: EXTRA_LIBS += -Wl,--wrap=read_fully

# make            build into build/tree, which is laid out as an installation
# make install    copy that tree to $(DESTDIR)$(PREFIX)
# make demo | test | test-wide | lint | bench

VERSION := 1.1.0
PREFIX ?= /usr/local
BUILD ?= build
# Flags name this folder, so a second spelling of it would rebuild everything.
override BUILD := $(patsubst $(CURDIR)/%,%,$(BUILD))
TREE := $(BUILD)/tree
TASKS := demo test test-wide test-sanitized test-release lint bench soak fuzz deb

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:
.PHONY: clean

include mk/toolchain.mk mk/rules.mk
# Each folder adds what it installs to TREE_FILES.
include common/build.mk $(wildcard $(addsuffix /build.mk,sql probe store server collector plugin nettest report docs packaging))
include mk/optional.mk mk/install.mk mk/lint.mk mk/tasks.mk tests/build.mk tests/fuzz/build.mk

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)

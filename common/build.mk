$(eval $(call archive,common,$(call objects,$(call sources,common))))
COMMON := $(BUILD)/lib/common.a

$(eval $(call registry,common/bundle/kinds))

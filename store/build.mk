$(eval $(call archive,store,$(call objects,$(call sources,store)) $(BUILD)/obj/embedded/sql_files.o))
STORE := $(BUILD)/lib/store.a $(COMMON)

$(eval $(call registry,store/tables))
$(eval $(call registry,store/kinds))

# Tables leave out the members of their descriptor that do not apply.
flags.store/tables += -Wno-missing-field-initializers

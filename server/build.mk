$(eval $(call archive,server,$(call objects,$(filter-out %/main.c,$(call sources,server)))))
SERVER := $(BUILD)/lib/server.a

TREE_FILES += $(TREE)/sbin/mpiacctd
$(TREE)/sbin/mpiacctd: $(call objects,server/main.c) $(SERVER) $(STORE)
	$(link_program)

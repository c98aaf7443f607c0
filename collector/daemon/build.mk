TREE_FILES += $(TREE)/sbin/mpiacctd
$(TREE)/sbin/mpiacctd: $(BUILD)/obj/collector/daemon/main.o $(COLLECTOR)
	$(link_program)

include packaging/systemd/build.mk

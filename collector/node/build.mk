TREE_FILES += $(TREE)/lib/mpiacct/mpiacct-collect
$(TREE)/lib/mpiacct/mpiacct-collect: $(call objects,collector/node/main.c) $(COLLECTOR)
	$(link_program)

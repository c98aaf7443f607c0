$(eval $(call embed,page_files,report/page/assets,$(sort $(wildcard report/page/assets/*))))
REPORT_OBJECTS += $(BUILD)/obj/embedded/page_files.o

# make deb leaves the Debian packages in build/packages; make dist, the archive that rpmbuild takes.
.PHONY: run-deb dist

PACKAGE_DIR := $(BUILD)/packages
RELEASE_NAME := mpiacct-$(VERSION)
RELEASE_FILES := $(wildcard Makefile LICENSE *.md .clang-* collector common docs include mk nettest \
	packaging plugin probe report server sql store tests)

TREE_FILES += $(TREE)/share/mpiacct/mpiacct.conf.example
$(TREE)/share/mpiacct/mpiacct.conf.example: packaging/mpiacct.conf.example
	$(call say,COPY)
	$(Q)cp $< $@

dist:
	$(Q)mkdir -p $(PACKAGE_DIR)
	$(Q)tar --create --gzip --file $(PACKAGE_DIR)/$(RELEASE_NAME).tar.gz --owner=0 --group=0 \
		--transform 's|^|$(RELEASE_NAME)/|S' $(RELEASE_FILES)

run-deb: dist
	$(Q)cd $(PACKAGE_DIR) && rm -rf $(RELEASE_NAME) *.deb && tar -xf $(RELEASE_NAME).tar.gz
	$(Q)cd $(PACKAGE_DIR)/$(RELEASE_NAME) && cp -R packaging/debian . && \
		env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage --build=binary --no-sign
	$(Q)rm -rf $(PACKAGE_DIR)/$(RELEASE_NAME)
	$(Q)lintian --fail-on error,warning $(PACKAGE_DIR)/mpiacct_$(VERSION)_*.changes
	@ls $(PACKAGE_DIR)/*.deb

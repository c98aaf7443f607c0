# make deb leaves the Debian packages in build/packages; make dist, the archive that rpmbuild takes.
.PHONY: run-deb debs dist

PACKAGE_DIR := $(BUILD)/packages
RELEASE_NAME := mpiacct-$(VERSION)
RELEASE_FILES := $(wildcard Makefile LICENSE *.md .clang-* collector common docs include mk nettest \
	packaging plugin probe report server sql store tests)

# $(eval $(call configured,SOURCE,FOLDER[,NAME])) installs a file for another program to read. Those
# need absolute paths, so they are the only files of the tree that depend on PREFIX.
define configured
TREE_FILES += $(TREE)/$2/$(or $3,$(notdir $1))
$(TREE)/$2/$(or $3,$(notdir $1)): $1 $(call remember,prefix,$(PREFIX))
	$$(call say,GEN)
	$(Q)sed 's|@PREFIX@|$(PREFIX)|g' $$< >$$@
endef
$(foreach file,packaging/mpiacct.conf.example packaging/modulefile $(wildcard packaging/containers/*), \
	$(eval $(call configured,$(file),share/mpiacct)))
$(foreach file,$(wildcard packaging/systemd/*.service packaging/systemd/*.timer), \
	$(eval $(call configured,$(file),lib/systemd/system)))
$(eval $(call configured,packaging/systemd/tmpfiles.conf,lib/tmpfiles.d,mpiacct.conf))
$(foreach file,alerts.yml dashboard.json, \
	$(eval $(call configured,packaging/watch/$(file),share/mpiacct)))

SCRIPTS := $(TREE)/lib/mpiacct/mpiacct-watch $(TREE)/lib/mpiacct/mpiacct-health
TREE_FILES += $(SCRIPTS)
$(SCRIPTS): $(TREE)/lib/mpiacct/mpiacct-%: packaging/watch/%.sh
	$(call say,COPY)
	$(Q)install -m 755 $< $@

dist:
	$(Q)mkdir -p $(PACKAGE_DIR)
	$(Q)tar --create --gzip --file $(PACKAGE_DIR)/$(RELEASE_NAME).tar.gz --owner=0 --group=0 \
		--transform 's|^|$(RELEASE_NAME)/|S' $(RELEASE_FILES)

debs: dist
	$(Q)cd $(PACKAGE_DIR) && rm -rf $(RELEASE_NAME) *.deb && tar -xf $(RELEASE_NAME).tar.gz
	$(Q)cd $(PACKAGE_DIR)/$(RELEASE_NAME) && cp -R packaging/debian . && \
		env -u MAKEFLAGS -u MAKELEVEL -u BUILD dpkg-buildpackage --build=binary --no-sign
	$(Q)rm -rf $(PACKAGE_DIR)/$(RELEASE_NAME)

run-deb: debs
	$(Q)lintian --fail-on error,warning $(PACKAGE_DIR)/mpiacct_$(VERSION)_*.changes
	@ls $(PACKAGE_DIR)/*.deb

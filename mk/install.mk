.PHONY: install uninstall

INSTALLED = $(patsubst $(TREE)/%,%,$(TREE_FILES))

install: all
	$(Q)for file in $(INSTALLED); do \
		[ -e $(TREE)/$$file ] || continue; \
		if [ -x $(TREE)/$$file ]; then mode=755; else mode=644; fi; \
		install -D -m $$mode $(TREE)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; \
	done
	@echo "Installed in $(DESTDIR)$(PREFIX)"

uninstall:
	$(Q)for file in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done
	$(Q)for folder in "$(DESTDIR)$(PREFIX)"/lib/mpiacct "$(DESTDIR)$(PREFIX)"/share/mpiacct/python \
		"$(DESTDIR)$(PREFIX)"/share/mpiacct; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

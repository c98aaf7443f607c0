.PHONY: install uninstall

INSTALLED = $(patsubst $(TREE)/%,%,$(TREE_FILES))

# mpiacct-name runs as a job's user but outside the job's limits. A program that its user cannot read
# cannot be traced, and so not be made to run other code there.
install: all
	$(Q)for file in $(INSTALLED); do \
		[ -e $(TREE)/$$file ] || continue; \
		if [ -x $(TREE)/$$file ]; then mode=755; else mode=644; fi; \
		case $$file in */mpiacct-name) mode=711;; esac; \
		install -D -m $$mode $(TREE)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; \
	done
	@echo "Installed in $(DESTDIR)$(PREFIX)"

uninstall:
	$(Q)for file in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$$file"; done
	$(Q)for folder in "$(DESTDIR)$(PREFIX)"/lib/mpiacct "$(DESTDIR)$(PREFIX)"/share/mpiacct/python \
		"$(DESTDIR)$(PREFIX)"/share/mpiacct; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

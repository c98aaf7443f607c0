# "make" builds what a site cannot do without, and then as much of the rest as will build here.
# With STRICT=1 or WERROR=1, and for the tests, everything must.
.PHONY: all optional

OPTIONAL_FILES := $(if $(STRICT)$(WERROR),,$(filter $(addprefix $(TREE)/, \
	lib/mpiacct/libmpiacct-%.so bin/mpiacct-nettest% share/man/%),$(TREE_FILES)))
AGAIN = $(MAKE) --no-print-directory --silent optional

# What is left of an earlier build would not match the rest, so it goes.
all: $(filter-out $(OPTIONAL_FILES),$(TREE_FILES))
	+$(Q)$(AGAIN) --keep-going || for file in $(OPTIONAL_FILES); do \
		$(AGAIN) --question OPTIONAL_FILES=$$file || { rm -f $$file; \
			echo "$${file#$(TREE)/} cannot be built here, so it is left out; the errors are above."; }; \
	done

optional: $(OPTIONAL_FILES)

# Set POSTGRES_LIBS to nothing to do without libpq.
POSTGRES_LIBS := $(call usable,libpq-fe.h,$(call package_cflags,libpq),$(call package_libs,libpq))
REPORT_LIBS += $(POSTGRES_LIBS)
flags.report/postgres := $(call package_cflags,libpq)
$(call objects,$(call sources,report/postgres)): $(call remember,libpq,$(POSTGRES_LIBS))
REPORT_SOURCES := $(filter-out report/postgres/$(if $(POSTGRES_LIBS),absent,postgres).c,$(REPORT_SOURCES))

$(if $(POSTGRES_LIBS),,$(call left_out,A usable libpq,"mpiacct export --postgres",libpq-dev))

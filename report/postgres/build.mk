# Set POSTGRES_LIBS to nothing to do without libpq.
POSTGRES_LIBS := $(call usable,libpq-fe.h,$(call package_cflags,libpq),$(call package_libs,libpq))
REPORT_LIBS += $(if $(POSTGRES_LIBS),-ldl)
flags.report/postgres := $(call package_cflags,libpq)
$(call objects,$(call sources,report/postgres)): $(call remember,libpq,$(POSTGRES_LIBS))
REPORT_SOURCES := $(filter-out $(patsubst %,report/postgres/%.c,$(if $(POSTGRES_LIBS),absent,postgres libpq)),$(REPORT_SOURCES))

$(if $(POSTGRES_LIBS),,$(call left_out,A usable libpq,"mpiacct export --postgres",libpq-dev))

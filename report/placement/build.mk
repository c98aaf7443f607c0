# METIS has no pkg-config file. Set METIS_LIBS to use one elsewhere, or to nothing to do without.
METIS_LIBS := $(call usable,metis.h,,-lmetis)
REPORT_LIBS += $(METIS_LIBS)
flags.report/placement := $(if $(METIS_LIBS),-DHAVE_METIS)

$(call objects,report/placement/bisect.c): $(call remember,metis,$(METIS_LIBS))
$(if $(METIS_LIBS),,$(call left_out,A usable METIS,"mpiacct placement",libmetis-dev))

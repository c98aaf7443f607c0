# Compiler flags and libraries. CC, CFLAGS, CPPFLAGS and LDFLAGS stay the caller's.

CFLAGS ?= $(if $(SANITIZE),-O1,-O2) -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla -Wundef -Wwrite-strings -Wpointer-arith -Wconversion -Wno-sign-conversion
HARDENING := -fstack-protector-strong -fstack-clash-protection \
	$(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS))$(SANITIZE),,-D_FORTIFY_SOURCE=2)
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

# $(call usable,HEADERS,CFLAGS,LIBS) is LIBS if a program with those headers compiles and links.
usable = $(if $3,$(shell echo 'int main(void) { return 0; }' | $(CC) -std=c11 -D_GNU_SOURCE $(CPPFLAGS) $2 \
	$(addprefix -include ,$1) -x c - $(LDFLAGS) $3 -o /dev/null 2>/dev/null && echo '$3'))
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $1 2>/dev/null)

# An MPI is found through pkg-config; set these to use one that pkg-config does not know.
OPENMPI_CFLAGS := $(call package_cflags,ompi-c)
OPENMPI_LIBS := $(call package_libs,ompi-c)
MPICH_CFLAGS := $(call package_cflags,mpich)
MPICH_LIBS := $(call package_libs,mpich)
MPIS := $(if $(OPENMPI_LIBS),openmpi) $(if $(MPICH_LIBS),mpich)
mpi_cflags.openmpi = $(OPENMPI_CFLAGS)
mpi_libs.openmpi = $(OPENMPI_LIBS)
mpi_cflags.mpich = $(MPICH_CFLAGS)
mpi_libs.mpich = $(MPICH_LIBS)

# A plugin loads only into the Slurm that it was built for, so take the one whose srun is on PATH.
SLURM_PREFIX := $(patsubst %/bin/srun,%,$(realpath $(shell command -v srun)))
own_slurm = $(filter-out /usr,$(SLURM_PREFIX))
SLURM_CFLAGS := $(foreach prefix,$(own_slurm),-isystem $(prefix)/include)
SLURM_LIBS := $(foreach dir,$(wildcard $(addsuffix /lib*,$(own_slurm))),-L$(dir) -Wl,-rpath,$(dir)) -lslurm

PACKAGES := sqlite3 jansson libzstd inih smartcols munge libevent libevent_pthreads libcrypto
PACKAGE_CFLAGS := $(call package_cflags,$(PACKAGES)) $(SLURM_CFLAGS)
# Linked --as-needed, so that each program loads only what it calls.
LIBS := $(call package_libs,$(PACKAGES)) $(SLURM_LIBS) -lm -pthread

SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DMPIACCT_VERSION='"$(VERSION)"' -I. -I$(BUILD)/gen \
	$(PACKAGE_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) $(HARDENING) $(SANITIZER) \
	-fPIC -fvisibility=hidden $(CFLAGS) -MMD -MP
LINK = $(CC) $(SANITIZER) $(CFLAGS) -Wl,--as-needed,-z,relro,-z,now $(LDFLAGS)

# $(call left_out,WHAT IS MISSING,WHAT IS LEFT OUT,DEBIAN PACKAGE); silent where set-up comes first.
left_out = $(if $(filter-out clean optional $(TASKS),$(or $(MAKECMDGOALS),all)),$(info $1 was not found, so $2 \
	is left out; install $3 to have it.))
$(if $(OPENMPI_LIBS),,$(call left_out,Open MPI,its back end,libopenmpi-dev))
$(if $(MPICH_LIBS),,$(call left_out,MPICH,its back end,libmpich-dev))

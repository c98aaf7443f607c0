# The targets that do their own set-up. Each then runs make again, which finds the new libraries.
.PHONY: $(TASKS)

needs.demo := build slurm demo
needs.test := $(needs.demo) optional slurm-accounting test test-rest
needs.test-wide := $(needs.test) wide
needs.test-sanitized := $(needs.test) fuzz
needs.test-release := $(needs.demo) optional test deb
needs.bench := $(needs.test) bench
needs.soak := $(needs.test)
needs.lint := build optional slurm lint
needs.fuzz := build optional slurm fuzz
needs.deb := build optional slurm deb

$(TASKS):
	$(Q)tests/setup.sh $(needs.$@)
	$(Q)$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) run-$@

# The targets that do their own set-up. Each then runs make again, which finds the new libraries.
.PHONY: demo test lint bench fuzz deb

needs.demo := build slurm demo
needs.test := $(needs.demo) optional slurm-accounting test
needs.bench := $(needs.test) bench
needs.lint := build optional slurm lint
needs.fuzz := build optional slurm fuzz
needs.deb := build optional slurm deb

demo test lint bench fuzz deb:
	$(Q)tests/setup.sh $(needs.$@)
	$(Q)$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) run-$@

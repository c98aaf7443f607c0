/*
 * Comes before every source file of the probe. The probe is preloaded into containers, and a
 * preload that needs a newer C library than the process has ends that process. So it asks only for
 * what glibc 2.17 has, whatever it is built on. tests/e2e/probe_libc.bats checks the result.
 */
#pragma once

/* musl lacks the checking functions. */
#undef _FORTIFY_SOURCE

#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

/* From 2.38, the headers choose C23's forms of these, which also read binary numbers. */
__asm__(".symver __isoc23_sscanf, sscanf@" FIRST_GLIBC);
__asm__(".symver __isoc23_strtol, strtol@" FIRST_GLIBC);
__asm__(".symver __isoc23_strtoll, strtoll@" FIRST_GLIBC);
__asm__(".symver __isoc23_strtoul, strtoul@" FIRST_GLIBC);
__asm__(".symver __isoc23_strtoull, strtoull@" FIRST_GLIBC);

/*
 * Comes before every source file of the probe. The probe is preloaded into containers, and a
 * preload that needs a newer C library than the process has ends that process. So it asks only for
 * what glibc 2.17 has, whatever it is built on. tests/e2e/probe_libc.bats checks the result.
 */
#pragma once

/* musl lacks the checking functions. */
#undef _FORTIFY_SOURCE

#ifdef __aarch64__
#define FIRST_GLIBC "2.17"
#define GLIBC_2_12 "2.17"
#else
#define FIRST_GLIBC "2.2.5"
#define GLIBC_2_12 "2.12"
#endif

#define BIND(name, old_name, version) __asm__(".symver " #name "," #old_name "@GLIBC_" version)
#define KEEP_OLD(name) BIND(name, name, FIRST_GLIBC)

/* These got new versions, with no other change, when they moved into libc.so in 2.32 to 2.34. */
KEEP_OLD(dladdr);
KEEP_OLD(dlclose);
KEEP_OLD(dlerror);
KEEP_OLD(dlopen);
KEEP_OLD(dlsym);
KEEP_OLD(dlvsym);
KEEP_OLD(pthread_attr_getstack);
KEEP_OLD(pthread_attr_setstacksize);
KEEP_OLD(pthread_create);
KEEP_OLD(pthread_detach);
KEEP_OLD(pthread_getattr_np);
KEEP_OLD(pthread_getcpuclockid);
KEEP_OLD(pthread_getspecific);
KEEP_OLD(pthread_join);
KEEP_OLD(pthread_key_create);
KEEP_OLD(pthread_mutex_timedlock);
KEEP_OLD(pthread_mutex_trylock);
KEEP_OLD(pthread_once);
KEEP_OLD(pthread_setspecific);
KEEP_OLD(pthread_sigmask);
BIND(pthread_setname_np, pthread_setname_np, GLIBC_2_12);

/* From 2.38, the headers choose C23's forms of these, which also read binary numbers. */
BIND(__isoc23_sscanf, sscanf, FIRST_GLIBC);
BIND(__isoc23_strtol, strtol, FIRST_GLIBC);
BIND(__isoc23_strtoll, strtoll, FIRST_GLIBC);
BIND(__isoc23_strtoul, strtoul, FIRST_GLIBC);
BIND(__isoc23_strtoull, strtoull, FIRST_GLIBC);

#undef BIND
#undef KEEP_OLD

/*
 * Notices a rank or an mpirun that is started without the probe, as after "mpirun -x LD_PRELOAD=x"
 * or a script's "export LD_PRELOAD=x". The call itself goes through unchanged.
 */
#pragma once

/* Finds the C library's functions, which is not safe between fork and exec. */
void exec_prepare(void);

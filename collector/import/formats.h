/* What import.c and the readers of network tests offer each other. */
#pragma once

#include "collector/import/import.h"

/* Each _recognises tells a line that only its tool would print, and each _read adds runs. */
bool gpcnet_recognises(const char *text);
int gpcnet_read(struct import *import, struct lines *lines, struct error *err);

/* The tables of ucx_perftest and of UCXX's perftest. A server's file may explain a client's. */
bool perftest_recognises(const char *text);
int perftest_read(struct import *import, struct lines *lines, struct error *err);
int perftest_finish(struct import *import, struct error *err);

/* What UCXX's perftest printed before it had a table. */
bool ucxx_recognises(const char *text);
int ucxx_read(struct import *import, struct lines *lines, struct error *err);

/* The OSU micro-benchmarks, the Intel MPI Benchmarks, and ib_write_bw with its kin. */
bool osu_recognises(const char *text);
int osu_read(struct import *import, struct lines *lines, struct error *err);
bool imb_recognises(const char *text);
int imb_read(struct import *import, struct lines *lines, struct error *err);
bool verbs_recognises(const char *text);
int verbs_read(struct import *import, struct lines *lines, struct error *err);

/* A run with what the hints say of any run. */
struct nettest_run *import_add_run(struct import *import, const char *tool, enum nettest_mode mode);

/* Call before keeping a result or a table: fails past IMPORT_MAX_RESULTS. */
int import_count_result(struct import *import, struct place place, struct error *err);

/* Fails, unless the hints ask for partial results; then it sets *problem. */
int import_cut_short(struct import *import, struct place place, const char *missing,
                     const char **problem, struct error *err);

/* A notice that was given already is not repeated. */
void import_notice(struct import *import, const char *text);

/* The selected steps' registration caches, in words. Nothing here opens a bundle. */
#pragma once

#include "report/call/call.h"

struct rcache_summary {
    const char *state; /* as the field State has it; NULL if no step asked for rcache */
    size_t steps;      /* that ran MPI or UCX */
    bool has_figures;
    bool detail_dropped;
    const char *figures; /* "peak 9 regions, 9.0 MiB; 0% hits, 176 evictions", or else the state */
    const char *remark;  /* why figures are missing, and the way out; or NULL */
};

/* Call after call_find_jobs. Returns a status, as in call.h. */
int rcache_summarize(struct call *call, struct rcache_summary *summary);

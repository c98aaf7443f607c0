/* What a reader must know before trusting the figures, for "show" and the page alike. */
#pragma once

#include "report/call/call.h"

/* All text is inert. */
struct caveat {
    const char *label;    /* beside "show"'s other facts: "Failed steps" */
    const char *text;     /* what follows that label: "9.1 FAILED (1:0)" */
    const char *sentence; /* both, to stand alone */
};

struct caveats {
    struct caveat *items;
    size_t count, capacity;
    bool about_coverage; /* the first says how many ranks were recorded, or that none was */
};

/* Call after call_find_jobs. Returns a status. */
int caveats_collect(struct call *call, struct caveats *caveats);

/* "3/4 ranks, partial: the reason", or "4/4 ranks, complete". */
const char *caveats_coverage(struct call *call);

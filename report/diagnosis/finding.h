/*
 * A diagnosis of the selected jobs, for "show" and the page. report/findings/NAME.c defines
 * "int find_NAME(struct call *, struct findings *)", which is all that registers it. It runs after
 * call_find_jobs, also for jobs without MPI data, reads rows and never bundles, and returns a
 * status.
 */
#pragma once

#include "report/call/call.h"

/* The texts may hold users' names as they are: whoever shows them makes them inert. */
struct finding {
    const char *kind;     /* a fixed word for scripts: "straggler" */
    const char *title;    /* one short line without a full stop: "Rank 2 keeps others waiting" */
    const char *evidence; /* sentences with the figures; "\n" starts a new line */
    const char *advice;   /* what to try */
    double cost;          /* estimated seconds lost, summed over ranks; NaN if it cannot be told */
    bool first;           /* goes before the costly ones, as why a job died does */
    bool last; /* goes after them, as what is left when the causes have had their share does */
    /* The calls in which that time shows, as for sites_costliest; their lines join the evidence. */
    const char *calls;
    const char *where; /* those lines alone; set by findings_collect */
    /* Whose it is, for report/losses: the key of a row of table "world", or else of "step". */
    int64_t world, step;
};

struct unjudged_world {
    int64_t world;
    const char *why; /* its ranks' times say nothing of who waited for whom */
};

struct findings {
    struct finding *items;
    size_t count, capacity;
    const char *verdict; /* for when there are none: why the job is healthy, or was not judged */
    LIST(struct unjudged_world) unjudged;
};

#define ENTRY(name) int find_##name(struct call *call, struct findings *findings);
#include "report/findings.def"
#undef ENTRY

void findings_add(struct call *call, struct findings *findings, struct finding finding);

/* Where several MPI worlds are selected, adds the one that the row's column "label" names. */
const char *finding_title(struct call *call, const struct row *world, const char *title);

/* Runs every finder, and puts the most costly first. */
int findings_collect(struct call *call, struct findings *findings);

/* "about 1.00s of rank time, 25% of the total", or NULL where the cost is unknown. */
const char *finding_cost_text(struct call *call, const struct finding *finding);

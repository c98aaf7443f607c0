/* What "show" prints for people. Call after call_find_jobs. An int is a status. */
#pragma once

#include "report/diagnosis/finding.h"
#include "report/show/lines.h"

struct screen {
    struct lines lines;
    struct table *comms_table; /* NULL if no calls were counted */
    struct rows comms;
    const struct rows *operations;
};

/* Reads all that screen_print needs. */
int screen_collect(struct call *call, struct screen *screen);

/* The job, its totals, its top communicators and operations, and the findings. */
int screen_print(struct call *call, const struct screen *screen, const struct findings *findings);

/* A few lines for the end of a step, each of which starts with "mpiacct: ". */
void screen_print_summary(struct call *call, const struct findings *findings);

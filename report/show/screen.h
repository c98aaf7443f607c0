/* What "show" prints for people. Call after call_find_jobs. */
#pragma once

#include "report/diagnosis/finding.h"

/* The job, its totals, its top communicators and operations, and the findings. Returns a status. */
int screen_print(struct call *call, const struct findings *findings);

/* A few lines for the end of a step, each of which starts with "mpiacct: ". */
void screen_print_summary(struct call *call, const struct findings *findings);

/* The tables of "diff". Each function prints one, as the options ask, and returns a status. */
#pragma once

#include "report/diff/side.h"
#include "report/table/table.h"

extern const struct view diff_job_view, diff_traffic_view, diff_sites_view, diff_test_view;

/* No table, but a few lines: what differs in the set-up, and which efficiency moved. */
void diff_print_changes(struct call *call, const struct side sides[SIDES]);

/* With tests, it compares how two network tests were set up in place of the jobs' traffic. */
int diff_print_job(struct call *call, const struct side sides[SIDES], bool tests);

int diff_print_traffic(struct call *call, const struct side sides[SIDES], bool per_comm);

int diff_print_sites(struct call *call, const struct side sides[SIDES], bool only_top);

int diff_print_tests(struct call *call, const struct side sides[SIDES]);

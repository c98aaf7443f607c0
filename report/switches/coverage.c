#include "report/switches/coverage.h"

int switches_need(struct call *call, const char *label, struct switch_coverage *coverage)
{
    struct rows rows = { 0 };
    const int status = call_fetch(call, "switches/coverage", &rows);

    if (status)
        return status;

    const double leaves = rows.count ? row_number(rows.items, "leaves") : 0;
    if (leaves == 0)
        return call_fail(call, STATUS_NO_DATA, "no switches are recorded for %s: " NO_SWITCHES_WHY,
                         label);
    const double unplaced = row_number(rows.items, "unplaced_nodes");
    if (unplaced > 0)
        notice("the switch of %.0f of %.0f nodes is not recorded", unplaced,
               row_number(rows.items, "nodes"));
    *coverage = (struct switch_coverage){
        .has_one_leaf = leaves == 1 && unplaced == 0,
        .has_uplinks = row_number(rows.items, "uplinks") > 0,
    };
    return 0;
}

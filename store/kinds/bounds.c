/* Remembers whose steps met a bound, for "admin status". */
#include "common/bundle/bounds.h"

#include "store/load.h"
#include "store/statement.h"

static int load_bounds(const struct load *load, struct error *err)
{
    const struct bounds_section *section = bundle_find(load->bundle, &data_kind_bounds);

    return sql_run(load->store, "load/bounds/add_step.sql",
                   SQL_BIND({ ":step", sql_integer(load->step) },
                            { ":run_dir", sql_integer(!!(section->passed & BOUND_RUN_DIR)) },
                            { ":detail", sql_integer(!!(section->passed & BOUND_DETAIL_PER_DAY)) }),
                   err);
}

const struct store_kind store_kind_bounds = { .data = &data_kind_bounds, .load = load_bounds };

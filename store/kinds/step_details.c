#include "store/load.h"
#include "store/statement.h"

static int load_details(const struct load *load, struct error *err)
{
    const struct step_details *details = &load->bundle->step.details;

    if (details->cpus == UNKNOWN)
        return 0;
    return sql_run(load->store, "load/add_step_detail.sql",
                   SQL_BIND({ ":step", sql_integer(load->step) },
                            { ":node", sql_text(load->bundle->step.node) },
                            { ":cpus", sql_count(details->cpus) },
                            { ":memory_mb", sql_count(details->memory_mb) },
                            { ":user_us", sql_count(details->user_us) },
                            { ":system_us", sql_count(details->system_us) },
                            { ":min_cpu_us", sql_count(details->min_cpu_us) },
                            { ":min_cpu_task", sql_count(details->min_cpu_task) },
                            { ":max_rss", sql_count(details->max_rss) },
                            { ":max_rss_task", sql_count(details->max_rss_task) }),
                   err);
}

const struct store_kind store_kind_step_details = { .load = load_details };

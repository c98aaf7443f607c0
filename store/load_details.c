/* The row for what sacct shows of a job beyond its basic facts. */
#include "store/load.h"
#include "store/statement.h"

int load_job_details(struct store *store, const struct bundle *bundle, int64_t job,
                     struct error *err)
{
    const struct job_details *details = &bundle->job.details;

    if (details->gid == UNKNOWN)
        return 0;
    return sql_run(store, "load/set_job_detail.sql",
                   SQL_BIND({ ":job", sql_integer(job) },
                            { ":is_final", sql_integer(details->suspended != UNKNOWN) },
                            { ":gid", sql_count(details->gid) },
                            { ":association", sql_count(details->association) },
                            { ":priority", sql_count(details->priority) },
                            { ":time_limit", sql_count(details->time_limit) },
                            { ":eligible", sql_count(details->eligible) },
                            { ":suspended", sql_count(details->suspended) },
                            { ":derived_code", sql_count(details->derived_code) },
                            { ":derived_signal", sql_count(details->derived_signal) },
                            { ":alloc_tres", sql_text(details->alloc_tres) },
                            { ":req_tres", sql_text(details->req_tres) },
                            { ":comment", sql_text(details->comment) },
                            { ":admin_comment", sql_text(details->admin_comment) },
                            { ":system_comment", sql_text(details->system_comment) },
                            { ":extra", sql_text(details->extra) },
                            { ":constraints", sql_text(details->constraints) },
                            { ":container", sql_text(details->container) },
                            { ":licenses", sql_text(details->licenses) },
                            { ":mcs_label", sql_text(details->mcs_label) },
                            { ":reservation", sql_text(details->reservation) },
                            { ":wckey", sql_text(details->wckey) },
                            { ":work_dir", sql_text(details->work_dir) },
                            { ":std_in", sql_text(details->std_in) },
                            { ":std_out", sql_text(details->std_out) },
                            { ":std_err", sql_text(details->std_err) },
                            { ":failed_node", sql_text(details->failed_node) }),
                   err);
}

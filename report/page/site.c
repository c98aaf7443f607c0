#include "report/page/data.h"
#include "report/page/parts.h"
#include "report/site/usage.h"

enum { MOST_GROUPS = 500, MOST_DAYS = 3660, MOST_JOBS = 50 };

#define USAGE_FIELDS                                                                               \
    "Key,Jobs,NodeHours,MeasuredPct,MPIPct,MPINodeHours,P2PBytes,OffNodePct,CollBytes,RMABytes"

static int refuse_job_filters(struct call *call)
{
    static const char *const options[] = {
        "jobs", "qos", "state", "nodelist", "name", "duplicates", "live",
    };

    for (size_t i = 0; i < LENGTH(options); i++)
        if (call_option(call, options[i]))
            return call_fail(
                call, STATUS_USAGE,
                "--site takes no --%s; it can be narrowed by -S, -E, -u, -A, -r and -M",
                options[i]);
    return 0;
}

/* Says in the page what it covers, since it will be read without the command line. */
static int add_scope(struct call *call, json_t *site)
{
    static const char *const options[] = { "user", "uid", "accounts", "partition", "clusters" };
    struct rows source = { 0 };
    int status = call_fetch(call, "source", &source);

    for (size_t i = 0; i < LENGTH(options); i++)
        json_object_set_new(site, arena_printf(&call->arena, "only_%s", options[i]),
                            data_text(call_option(call, options[i])));
    json_object_set_new(site, "own_jobs_only",
                        json_boolean(source.count && row_number(source.items, "sees_all") == 0));
    return status;
}

static int add_usage(struct call *call, json_t *site)
{
    static const char *const keys[] = { "month", "account", "user", "app", "partition", "cluster" };
    int status = site_prepare(call, "day");

    if (status || (status = data_query(call, site, "day", "site", USAGE_FIELDS, MOST_DAYS)))
        return status;
    status = site_prepare(call, keys[0]);
    for (size_t i = 0; i < LENGTH(keys) && !status; i++) {
        json_object_set_new(call->parameters, "by", json_string(keys[i]));
        status = data_query(call, site, keys[i], "site", USAGE_FIELDS, MOST_GROUPS);
    }
    return status;
}

/* These sums are not kept by account or partition. */
static int add_software(struct call *call, json_t *site)
{
    if (call_option(call, "accounts") || call_option(call, "partition"))
        return 0;
    int status = data_query(call, site, "calls", "site_calls",
                            "Call,Users,Calls,SentBytes,Time,TimePct", MOST_GROUPS);
    return status ? status
                  : data_query(call, site, "libraries", "site_libraries",
                               "Library,Users,Runs,Ranks,RankHours,RankHoursPct", MOST_GROUPS);
}

int page_add_site(struct call *call, json_t *site)
{
    int status = refuse_job_filters(call);

    json_object_set_new(call->parameters, "limit", json_integer(MOST_JOBS));
    if (status || (status = add_usage(call, site)) || (status = add_software(call, site)) ||
        (status = add_scope(call, site)))
        return status;
    return data_query(call, site, "jobs", "site_jobs",
                      "JobID,User,Account,App,Day,NodeHours,MPIPct,MPINodeHours,OffNodePct",
                      MOST_JOBS);
}

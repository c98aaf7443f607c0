#include <string.h>

#include "report/cli/options.h"
#include "report/losses/summary.h"
#include "report/page/data.h"
#include "report/page/parts.h"
#include "report/selection/moment.h"
#include "report/site/usage.h"

enum { MOST_GROUPS = 500, MOST_DAYS = 3660, MOST_JOBS = 50, MOST_STEPS_SEARCHED = 20000 };

#define USAGE_FIELDS                                                                               \
    "Key,Jobs,NodeHours,MeasuredPct,MPIPct,MPINodeHours,P2PBytes,OffNodePct,CollBytes,RMABytes,"   \
    "ParallelEff,LoadBalance,CommEff"

static bool narrows_sums(const char *option)
{
    static const char *const options[] = {
        "starttime", "endtime",   "user",     "uid",         "allusers",
        "accounts",  "partition", "clusters", "allclusters",
    };

    for (size_t i = 0; i < LENGTH(options); i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

/* Any other filter would be ignored, and the whole site's figures pass for the selection's. */
static int refuse_job_filters(struct call *call)
{
    for (const struct option_set *set = option_sets; set->title; set++)
        for (const struct command_option *option = set->options; option->name; option++)
            if (set->group & (TAKES_FILTERS | TAKES_LIVE) && call_option(call, option->name) &&
                !narrows_sums(option->name))
                return call_fail(
                    call, STATUS_USAGE,
                    "--site takes no --%s; it can be narrowed by -S, -E, -u, -A, -r and -M",
                    option->name);
    return 0;
}

int page_add_rights(struct call *call, json_t *page)
{
    struct rows source = { 0 };
    const int status = call_fetch(call, "source", &source);

    json_object_set_new(page, "own_jobs_only",
                        json_boolean(source.count && row_number(source.items, "sees_all") == 0));
    return status;
}

/* Says in the page what it covers, since it will be read without the command line. */
static int add_scope(struct call *call, json_t *site)
{
    static const char *const options[] = { "user", "uid", "accounts", "partition", "clusters" };

    for (size_t i = 0; i < LENGTH(options); i++)
        json_object_set_new(site, arena_printf(&call->arena, "only_%s", options[i]),
                            data_text(call_option(call, options[i])));
    return page_add_rights(call, site);
}

static double midnight_of(const struct row *day)
{
    struct error err;
    time_t moment;

    return moment_parse(row_text(day, "Key"), 0, &moment, &err) == 0 ? (double)moment : 0;
}

static int add_usage(struct call *call, json_t *site, struct rows *days)
{
    static const char *const keys[] = {
        "all", "month", "account", "user", "app", "partition", "cluster",
    };
    struct data_table *table = data_table_start(call, site, "day", "site", USAGE_FIELDS, MOST_DAYS);
    int status = site_prepare(call, "day");

    if (status || (status = call_fetch(call, "site", days)))
        return status;
    table->weigh = midnight_of;
    EACH (day, *days)
        data_table_add(table, day);
    status = site_prepare(call, keys[0]);
    for (size_t i = 0; i < LENGTH(keys) && !status; i++) {
        json_object_set_new(call->parameters, "by", json_string(keys[i]));
        status = data_query(call, site, keys[i], "site", USAGE_FIELDS, MOST_GROUPS);
    }
    return status;
}

/* These sums are not kept by account or partition. */
static int add_software_and_switches(struct call *call, json_t *site)
{
    static const struct {
        const char *key, *query, *fields;
    } tables[] = {
        { "calls", "site_calls", "Call,Users,Calls,SentBytes,Time,TimePct" },
        { "libraries", "site_libraries",
          "Library,Users,Runs,Ranks,RankHours,RankHoursPct,Uncounted" },
        { "switches", "site_switches",
          "Switch,Parent,Cluster,Users,Runs,Spanning,Unmeasured,OutBytes,InBytes" },
    };
    int status = 0;

    if (call_option(call, "accounts") || call_option(call, "partition"))
        return 0;
    for (size_t i = 0; i < LENGTH(tables) && !status; i++)
        status =
            data_query(call, site, tables[i].key, tables[i].query, tables[i].fields, MOST_GROUPS);
    return status;
}

/* Causes are found step by step and not kept as sums, so a busy site's last days stand for it. */
static int select_last_days(struct call *call, json_t *site, const struct rows *days)
{
    const char *to = call_option(call, "endtime");
    json_t *select = json_object_get(call->parameters, "select");
    const struct row *first = &days->items[days->count - 1];
    double steps = row_number(first, "Steps");
    time_t end;

    while (first > days->items && (steps += row_number(first - 1, "Steps")) <= MOST_STEPS_SEARCHED)
        first--;
    json_object_set_new(site, "causes_since", data_text(row_text(first, "Key")));
    json_object_set_new(select, "start", data_number(midnight_of(first)));
    if (!to)
        return 0;
    if (moment_parse(to, time(NULL), &end, &call->err) != 0)
        return STATUS_USAGE;
    json_object_set_new(select, "end", json_integer(end));
    return 0;
}

static int add_causes(struct call *call, json_t *site, const struct rows *days)
{
    struct losses losses = { 0 };
    int status = select_last_days(call, site, days);

    if (status || (status = losses_find(call, &losses)))
        return status;
    losses_by_kind(&call->arena, &losses, data_table_add,
                   data_table_start(call, site, "kinds", "findings --by=kind",
                                    "Kind,Jobs,Users,LostNodeHours,LostPct,JobID,Title",
                                    MOST_GROUPS));
    losses_by_job(
        &losses, data_table_add,
        data_table_start(call, site, "findings", "findings",
                         "JobID,User,App,Kind,Title,LostNodeHours,CostPct,Evidence,Advice",
                         MOST_JOBS));
    json_object_set_new(site, "runs", data_number((double)losses.worlds));
    json_object_set_new(site, "unjudged_runs", data_number((double)losses.unjudged_worlds));
    return 0;
}

int page_add_site(struct call *call, json_t *site)
{
    int status = refuse_job_filters(call);
    struct rows days = { 0 };

    json_object_set_new(call->parameters, "limit", json_integer(MOST_JOBS));
    if (status || (status = add_usage(call, site, &days)) ||
        (status = add_software_and_switches(call, site)) || (status = add_scope(call, site)) ||
        (status = data_query(call, site, "jobs", "site_jobs",
                             "JobID,User,Account,App,Day,NodeHours,MPIPct,MPINodeHours,OffNodePct",
                             MOST_JOBS)))
        return status;
    json_object_del(call->parameters, "limit");
    return days.count ? add_causes(call, site, &days) : 0;
}

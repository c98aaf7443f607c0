#include <string.h>

#include "report/diagnosis/finding.h"
#include "report/page/data.h"
#include "report/page/parts.h"
#include "report/selection/jobs.h"
#include "report/show/caveats.h"
#include "report/sites/sites.h"

enum { MOST_JOBS = 500, MOST_SITES = 200, MOST_ROWS = 2000 };

/* Queries that go into the page as they are. */
static const struct {
    const char *key, *query, *fields;
} TABLES[] = {
    { "timeline", "timeline", "Time,Interval,P2PBytes,CollBytes,RMABytes,MPIPct" },
    { "regions", "regions",
      "Region,Ranks,Calls,Time,MPITime,P2PMsgs,P2PBytes,CollBytes,ParallelEff,LoadBalance,CommEff,"
      "Unended,Unbegun" },
    { "rcache", "rcache_summary",
      "state,ucx,peak_regions,peak_bytes,hits,misses,evictions,hits_approximate" },
    { "rcache_time", "rcache_time",
      "JobID,Cache,Time,Interval,Regions,Bytes,MaxRegions,MaxBytes,Hits,Misses,Evictions,HitPct,"
      "HitsApproximate" },
    { "nettest_runs", "nettest/runs",
      "run_id,JobID,Run,Tool,Mode,NNodes,Canaries,Ranks,Verdict,Problem" },
    { "nettest_results", "nettest/results",
      "run_id,Test,Size,Units,Avg,P99,LoadedAvg,LoadedP99,ImpactAvg,ImpactP99,ImpactAvgLow,"
      "ImpactAvgHigh,ImpactP99Low,ImpactP99High,Effect,Skipped" },
    { "nettest_congestors", "nettest/congestors",
      "run_id,Congestor,Test,NNodes,Avg,P99,ImpactAvg,Skipped" },
    { "nettest_nodes", "nettest/nodes", "run_id,Node,Role,Latency,Bandwidth,Slowdown,Slow" },
    { "nettest_switches", "nettest/switches",
      "run_id,Switch,NNodes,Latency,Bandwidth,InsideLatency,InsideBandwidth,Slowdown,Slow" },
};

/* What failed is never left out for what ran longer. */
static double failure_or_time(const struct row *row)
{
    return overview_has_failed(row) ? INFINITY : row_number(row, "RankTime");
}

static void add_list(struct call *call, json_t *job, const char *key, const struct rows *rows)
{
    struct data_table *table =
        data_table_start(call, job, key, "list",
                         "JobID,JobName,User,Account,Partition,State,ExitCode,Start,Elapsed,"
                         "NodeList,App,Library,Ranks,Data,Reason,MPIPct,"
                         "ParallelEff,Transport,WireShared,TotalCPU,MaxRSS,Settings",
                         MOST_JOBS);

    table->weigh = failure_or_time;
    EACH (row, *rows)
        data_table_add(table, row);
}

static void add_overview(struct call *call, json_t *job)
{
    const struct overview *overview = &call->overview;
    const struct {
        const char *key;
        double value;
    } figures[] = {
        { "world_count", (double)overview->worlds },
        { "ranks", overview->ranks },
        { "nodes", overview->nodes },
        { "wall_time", overview->wall_time },
        { "mpi_time", overview->mpi_time },
        { "estimated_time", overview->estimated_time },
        { "useful_time", overview->useful_time },
        { "peak_time", overview->peak_time },
        { "capacity_time", overview->capacity_time },
        { "wire_bytes", overview->wire_bytes },
        { "p2p_msgs", overview->p2p_msgs },
        { "p2p_bytes", overview->p2p_bytes },
        { "offnode_bytes", overview->offnode_bytes },
        { "coll_calls", overview->coll_calls },
        { "coll_bytes", overview->coll_bytes },
        { "rma_bytes", overview->rma_bytes },
        { "is_step", overview->is_step },
        { "live", overview->live },
    };

    add_list(call, job, "jobs", &overview->jobs);
    for (size_t i = 0; i < LENGTH(figures); i++)
        json_object_set_new(job, figures[i].key, data_number(figures[i].value));
    json_object_set_new(job, "label", data_text(overview->label));
}

static int add_steps(struct call *call, json_t *job)
{
    const struct rows *steps;
    const int status = overview_steps(call, &steps);

    add_list(call, job, "steps", steps);
    return status;
}

static int add_caveats(struct call *call, json_t *job)
{
    struct caveats caveats = { 0 };
    const int status = caveats_collect(call, &caveats);
    json_t *list = json_array();

    EACH (caveat, caveats)
        json_array_append_new(list, data_text(caveat->sentence));
    json_object_set_new(job, "caveats", list);
    return status;
}

static json_t *lines_of(struct call *call, const char *text)
{
    json_t *lines = json_array();

    for (char *rest = arena_printf(&call->arena, "%s", text ? text : ""); rest;)
        json_array_append_new(lines, data_text(strsep(&rest, "\n")));
    return lines;
}

static json_t *finding_json(struct call *call, const struct finding *finding)
{
    json_t *evidence = lines_of(call, finding->evidence);

    /* The page gives the program's lines a place of their own. */
    if (finding->where)
        json_array_remove(evidence, json_array_size(evidence) - 1);
    return json_pack("{so so so so so}", "title", data_text(finding->title), "cost",
                     data_text(finding_cost_text(call, finding)), "evidence", evidence, "where",
                     data_text(finding->where), "advice", lines_of(call, finding->advice));
}

/* For each reason, the ids of the worlds that were not judged for it. */
static json_t *unjudged_json(const struct findings *findings)
{
    json_t *reasons = json_object();

    EACH (unjudged, findings->unjudged) {
        if (!json_object_get(reasons, unjudged->why))
            json_object_set_new(reasons, unjudged->why, json_array());
        json_array_append_new(json_object_get(reasons, unjudged->why),
                              json_integer(unjudged->world));
    }
    return reasons;
}

static int add_findings(struct call *call, json_t *job)
{
    struct findings findings = { 0 };
    const int status = findings_collect(call, &findings);
    json_t *list = json_array();

    EACH (finding, findings)
        json_array_append_new(list, finding_json(call, finding));
    json_object_set_new(job, "findings", list);
    json_object_set_new(job, "verdict", data_text(findings.verdict));
    json_object_set_new(job, "unjudged", unjudged_json(&findings));
    return status;
}

static int add_sites(struct call *call, json_t *job)
{
    const struct rows *sites;
    const int status = sites_of_overview(call, &sites);
    struct data_table *table =
        data_table_start(call, job, "sites", "sites/stacks",
                         "Op,Function,File,Line,Object,Time,TimePct", MOST_SITES);

    EACH (site, *sites)
        data_table_add(table, site);
    return status;
}

static int collect(struct call *call, void *context)
{
    json_t *job = context;

    json_object_clear(job);
    call_set_flag(call, "settings", false);
    int status = add_caveats(call, job);
    if (status || (status = add_steps(call, job)) || (status = add_findings(call, job)) ||
        (status = add_sites(call, job)))
        return status;
    add_overview(call, job);
    json_object_set_new(call->parameters, "points", json_integer(TIMELINE_MAX_POINTS));
    for (size_t i = 0; i < LENGTH(TABLES) && !status; i++)
        status = data_query(call, job, TABLES[i].key, TABLES[i].query, TABLES[i].fields, MOST_ROWS);
    if (status || (status = page_add_hangs(call, job)) || (status = page_add_comms(call, job)) ||
        (status = page_add_fabric(call, job)))
        return status;
    return page_add_worlds(call, job);
}

int page_add_job(struct call *call, json_t *job)
{
    call_set_flag(call, "task_usage", true);
    call_set_flag(call, "settings", true);
    int status = call_find_jobs(call);
    if (status || (status = overview_read_steadily(call, collect, job)))
        return status;
    const char *warning = overview_change_warning(call);
    if (warning)
        json_array_append_new(
            json_object_get(job, "caveats"),
            data_text(arena_printf(&call->arena, "Make this page again: %s.", warning)));
    return 0;
}

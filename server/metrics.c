#include "server/metrics.h"

#include <string.h>
#include <time.h>

#include "common/clock.h"
#include "server/database.h"
#include "server/settings.h"
#include "server/site_metrics.h"

static const int64_t bounds_ms[] = { 5, 25, 100, 250, 1000, 2500, 10000, 30000 };

struct histogram {
    atomic_llong counts[LENGTH(bounds_ms) + 1], total_ms;
};

enum outcome { OUTCOME_OK, OUTCOME_DENIED, OUTCOME_REFUSED, OUTCOME_DEFERRED, OUTCOMES };

struct tallies tallies;

static struct {
    atomic_llong outcomes[REQUEST_KINDS][OUTCOMES];
    struct histogram answers[REQUEST_KINDS], commits;
    atomic_llong stored_bytes, failed_commits, last_commit, failed_end_checks, ends_found;
    long long start;
} counted;

void metrics_start(void)
{
    counted.start = time(NULL);
}

static void observe(struct histogram *histogram, int64_t milliseconds)
{
    size_t bucket = 0;

    while (bucket < LENGTH(bounds_ms) && milliseconds > bounds_ms[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->total_ms += milliseconds;
}

static enum outcome outcome_of(enum reply_status status)
{
    if (status == REPLY_OK || status == REPLY_PAGES)
        return OUTCOME_OK;
    if (status == REPLY_UNAUTHENTICATED || status == REPLY_FORBIDDEN)
        return OUTCOME_DENIED;
    return status == REPLY_TRY_LATER ? OUTCOME_DEFERRED : OUTCOME_REFUSED;
}

void metrics_count_answer(const struct request *request)
{
    counted.outcomes[request->kind][outcome_of(request->status)]++;
    observe(&counted.answers[request->kind], clock_ms() - request->arrival);
    if (request->kind == REQUEST_UPLOAD && request->status == REPLY_OK)
        counted.stored_bytes += (long long)request->body.size;
}

void metrics_count_commit(bool succeeded, int64_t milliseconds)
{
    if (succeeded) {
        observe(&counted.commits, milliseconds);
        counted.last_commit = time(NULL);
    } else {
        counted.failed_commits++;
    }
}

void metrics_count_end_check(bool succeeded, uint64_t jobs_ended)
{
    counted.failed_end_checks += !succeeded;
    counted.ends_found += (long long)jobs_ended;
}

static void print_heading(struct evbuffer *out, const char *name, const char *type,
                          const char *help)
{
    evbuffer_add_printf(out, "# HELP %s %s.\n# TYPE %s %s\n", name, help, name, type);
}

static void print_histogram(struct evbuffer *out, const char *name, const char *help,
                            const struct histogram *histogram)
{
    long long count = 0;

    print_heading(out, name, "histogram", help);
    for (size_t i = 0; i < LENGTH(bounds_ms); i++) {
        count += histogram->counts[i];
        evbuffer_add_printf(out, "%s_bucket{le=\"%g\"} %lld\n", name,
                            (double)bounds_ms[i] / MS_PER_SECOND, count);
    }
    count += histogram->counts[LENGTH(bounds_ms)];
    evbuffer_add_printf(out, "%s_bucket{le=\"+Inf\"} %lld\n%s_sum %.3f\n%s_count %lld\n", name,
                        count, name, (double)histogram->total_ms / MS_PER_SECOND, name, count);
}

static void print_outcomes(struct evbuffer *out, const char *name, const char *help,
                           enum request_kind kind)
{
    static const char *const words[OUTCOMES] = { "ok", "denied", "refused", "deferred" };

    print_heading(out, name, "counter", help);
    for (size_t i = 0; i < OUTCOMES; i++)
        evbuffer_add_printf(out, "%s{outcome=\"%s\"} %lld\n", name, words[i],
                            (long long)counted.outcomes[kind][i]);
}

static void print_daemon(struct evbuffer *out, const char *database)
{
    const struct {
        const char *name, *help;
        long long value;
    } plain[] = {
        { "mpiacct_start_time_seconds", "When the daemon started", counted.start },
        { "mpiacct_last_commit_time_seconds", "When it last stored bundles, or 0",
          counted.last_commit },
        { "mpiacct_database_bytes", "Size of the database", (long long)database_bytes(database) },
        { "mpiacct_connections", "Open connections", tallies.connections },
        { "mpiacct_waiting_requests", "Requests not yet answered", tallies.waiting_requests },
        { "mpiacct_held_bytes", "Requests and answers in memory", tallies.held_bytes },
        { "mpiacct_connections_cut_total", "Connections cut off at a limit",
          tallies.connections_cut },
        { "mpiacct_upload_bytes_total", "Size of the acknowledged uploads", counted.stored_bytes },
        { "mpiacct_commit_failures_total", "Batches that were not stored", counted.failed_commits },
        { "mpiacct_comments_total", "AdminComments written", tallies.comments_written },
        { "mpiacct_comment_failures_total", "Failed runs of sacctmgr", tallies.comments_failed },
        { "mpiacct_ends_found_total", "Ends of jobs that Slurm gave and no node had",
          counted.ends_found },
        { "mpiacct_end_check_failures_total", "Failed looks for such ends",
          counted.failed_end_checks },
    };

    print_heading(out, "mpiacct_build_info", "gauge", "The daemon's version");
    evbuffer_add_printf(out, "mpiacct_build_info{version=\"" MPIACCT_VERSION "\"} 1\n");
    for (size_t i = 0; i < LENGTH(plain); i++) {
        print_heading(out, plain[i].name, strstr(plain[i].name, "_total") ? "counter" : "gauge",
                      plain[i].help);
        evbuffer_add_printf(out, "%s %lld\n", plain[i].name, plain[i].value);
    }
    print_outcomes(out, "mpiacct_uploads_total", "Uploads answered", REQUEST_UPLOAD);
    print_outcomes(out, "mpiacct_queries_total", "Queries answered", REQUEST_QUERY);
    print_histogram(out, "mpiacct_upload_duration_seconds", "From an upload to its answer",
                    &counted.answers[REQUEST_UPLOAD]);
    print_histogram(out, "mpiacct_query_duration_seconds", "From a query to its answer",
                    &counted.answers[REQUEST_QUERY]);
    print_histogram(out, "mpiacct_commit_duration_seconds", "Time to store a batch",
                    &counted.commits);
}

void metrics_answer(struct store *store, const char *database, struct request *request)
{
    struct config config;
    struct error err;

    settings_get(&config);
    request->status = REPLY_OK;
    print_daemon(request->answer, database);
    if (site_metrics_print(request->answer, store,
                           (int64_t)config.collect_timeout_ms / MS_PER_SECOND, &err) != 0)
        request_refuse(request, REPLY_QUERY_FAILED, "%s", err.text);
}

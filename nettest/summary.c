#include "nettest/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/bundle/nettest_verdict.h"

enum { WIDTH = 80, SWITCHES_SHOWN = 8, PAIRS_SHOWN = 3 };

struct cell {
    char text[64];
};

static struct cell real(double value)
{
    struct cell cell = { "-" };

    if (!isnan(value))
        snprintf(cell.text, sizeof cell.text, "%.*f", (value < 10000) + (value < 100), value);
    return cell;
}

static struct cell whole(uint64_t value, const char *suffix)
{
    struct cell cell = { "-" };

    if (value != UNKNOWN)
        snprintf(cell.text, sizeof cell.text, "%" PRIu64 "%s", value, suffix);
    return cell;
}

static struct cell size(uint64_t bytes)
{
    static const char *const suffixes[] = { "", "K", "M", "G" };
    size_t unit = 0;

    for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < LENGTH(suffixes); unit++)
        bytes /= 1024;
    return whole(bytes, suffixes[unit]);
}

static void print_wrapped(FILE *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *space = length > WIDTH ? memrchr(text, ' ', WIDTH + 1) : NULL;
        if (space)
            length = (size_t)(space - text);
        fprintf(out, "%.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_facts(FILE *out, struct arena *arena, const struct nettest_run *run)
{
    const char *text = arena_printf(arena, "mpiacct-nettest %s on %s: %" PRIu64 " ranks, %.1f s",
                                    nettest_mode_names[run->mode], run->node_list, run->ranks,
                                    (double)(run->end_ns - run->start_ns) / 1e9);

    if (run->canary_count != UNKNOWN)
        text = arena_printf(arena, "%s, %" PRIu64 " canary nodes", text, run->canary_count);
    if (run->threads != UNKNOWN && run->threads > 1)
        text = arena_printf(arena, "%s, %" PRIu64 " threads", text, run->threads);
    if (run->seed != UNKNOWN)
        text = arena_printf(arena, "%s, seed %" PRIu64, text, run->seed);
    if (run->mpi_library)
        text = arena_printf(arena, "%s, %s", text, run->mpi_library);
    if (run->ucx_version)
        text = arena_printf(arena, "%s, UCX %s", text, run->ucx_version);
    if (run->settings)
        text = arena_printf(arena, "%s, %s", text, run->settings);
    print_wrapped(out, text);
}

static void print_figures(FILE *out, const struct nettest_run *run, bool loaded)
{
    fprintf(out, "\n%-19s %5s %-5s %7s %7s %7s %7s %7s %7s\n", loaded ? "Under load" : "Isolated",
            "Size", "Units", "Min", "Avg", "Median", "99%", "99.9%", "Max");
    EACH (result, run->results) {
        const struct nettest_figures *figures = loaded ? &result->loaded : &result->isolated;
        fprintf(out, "%-19s %5s %-5s", result->test, size(result->size).text,
                nettest_unit_names[result->units]);
        if (result->skipped && isnan(figures->avg))
            fprintf(out, " %7s\n", "skipped");
        else
            fprintf(out, " %7s %7s %7s %7s %7s %7s\n", real(figures->min).text,
                    real(figures->avg).text, real(figures->median).text, real(figures->p99).text,
                    real(figures->p999).text, real(figures->max).text);
    }
}

static const char *impact_text(struct arena *arena, const struct nettest_impact *impact)
{
    const char *effect = nettest_effect(impact);

    if (!effect)
        return "-";
    if (isnan(impact->low))
        return arena_printf(arena, "%s (too few samples)", real(impact->factor).text);
    return arena_printf(arena, "%s (%s-%s) %s", real(impact->factor).text, real(impact->low).text,
                        real(impact->high).text, effect);
}

static void print_impacts(FILE *out, struct arena *arena, const struct nettest_run *run)
{
    fprintf(out, "\n%-19s %-29s %s\n", "Impact", "Avg (95% interval)", "99% (95% interval)");
    EACH (result, run->results)
        fprintf(out, "%-19s %-29s %s\n", result->test, impact_text(arena, &result->impact_avg),
                impact_text(arena, &result->impact_p99));
}

static void print_congestors(FILE *out, const struct nettest_run *run)
{
    const char *const format = "%-19s %-14s %14s %14s %14s\n";

    fputc('\n', out);
    fprintf(out, format, "During", "Congestor", "Its MiB/s", "Test's Avg", "Test's 99%");
    EACH (congestor, run->congestors)
        fprintf(out, format, "no test", congestor_names[congestor->congestor],
                real(congestor->alone.avg).text, "-", "-");
    EACH (result, run->results)
        EACH (each, result->congestion)
            fprintf(out, format, result->test, congestor_names[each->congestor],
                    real(each->throughput.avg).text, real(each->canaries.avg).text,
                    real(each->canaries.p99).text);
}

static void print_messages(FILE *out, const struct nettest_run *run)
{
    const char *const format = "%-19s %5s %9s %8s %8s %8s %8s %8s\n";

    fputc('\n', out);
    fprintf(out, format, "Messages and rcache", "Size", "Msgs/s", "MiB/s", "Regions", "Bytes",
            "Misses", "Evicted");
    EACH (result, run->results)
        fprintf(out, format, result->test, size(result->size).text,
                real(result->messages.per_second).text, real(result->messages.mib_per_second).text,
                whole(result->rcache.regions, "").text, size(result->rcache.bytes).text,
                whole(result->rcache.misses, "").text, whole(result->rcache.evictions, "").text);
}

static void print_survey(FILE *out, struct arena *arena, const struct nettest_run *run,
                         bool verbose)
{
    const char *const format = "%-31s %9s %9s\n";
    const struct nettest_node *nodes = run->nodes.items;

    if (run->worst_pairs.count == 0)
        return;
    fputc('\n', out);
    fprintf(out, format, "Nodes in pairs", "usec", "MiB/s");
    fprintf(out, format, "typical", real(run->typical_latency).text,
            real(run->typical_bandwidth).text);
    EACH (node, run->nodes)
        if (verbose)
            fprintf(out, format, node->name, real(node->latency).text, real(node->bandwidth).text);
    EACH (pair, run->worst_pairs)
        if (verbose || pair < run->worst_pairs.items + PAIRS_SHOWN)
            fprintf(out, format,
                    arena_printf(arena, "%s %s, %s",
                                 pair == run->worst_pairs.items ? "worst:" : "then: ",
                                 nodes[pair->first].name, nodes[pair->second].name),
                    real(pair->latency).text, real(pair->bandwidth).text);
}

static void print_switches(FILE *out, const struct nettest_run *run, bool verbose)
{
    const char *const format = "%-31s %9s %9s %12s %12s\n";
    size_t shown = 0;

    EACH (each, run->switches) {
        if (isnan(each->latency) ||
            !(verbose || run->switches.count <= SWITCHES_SHOWN || nettest_switch_is_slow(each)))
            continue;
        if (shown++ == 0) {
            fputc('\n', out);
            fprintf(out, format, "Across uplinks", "usec", "MiB/s", "usec within", "MiB/s within");
        }
        fprintf(out, format, each->name, real(each->latency).text, real(each->bandwidth).text,
                real(each->inside_latency).text, real(each->inside_bandwidth).text);
    }
}

static void print_words(FILE *out, struct arena *arena, const struct nettest_run *run)
{
    const char *verdict = nettest_verdict(arena, run), *text = "";

    EACH (result, run->results)
        if (result->skipped)
            text = arena_printf(arena, "%s\nSkipped %s: %s.", text, result->test, result->skipped);
    EACH (congestor, run->congestors)
        if (congestor->skipped)
            text = arena_printf(arena, "%s\nSkipped the congestor %s: %s.", text,
                                congestor_names[congestor->congestor], congestor->skipped);
    print_wrapped(out, verdict ? arena_printf(arena, "%s\n%s", text, verdict) : text);
}

void summary_print(FILE *out, const struct nettest_run *run, bool verbose)
{
    struct arena arena = { 0 };
    bool has_results = run->results.count > 0;

    print_facts(out, &arena, run);
    if (has_results)
        print_figures(out, run, false);
    if (has_results && run->mode == NETTEST_LOAD) {
        print_figures(out, run, true);
        print_impacts(out, &arena, run);
        if (verbose)
            print_congestors(out, run);
    }
    if (has_results && run->mode == NETTEST_PAIR)
        print_messages(out, run);
    print_survey(out, &arena, run, verbose);
    print_switches(out, run, verbose);
    print_words(out, &arena, run);
    arena_free(&arena);
}

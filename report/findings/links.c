/* Puts into words what store/link_trouble.c found, and links that are slower than their fellows. */
#include <math.h>
#include <string.h>

#include "common/hostlist.h"
#include "report/diagnosis/finding.h"
#include "report/text/text.h"
#include "report/text/units.h"

static const double BYTES_PER_GIGABIT = 125e6;

/* Longer than this, a list of nodes is of no use in a sentence. */
enum { NODE_LIST_WIDTH = 60 };

static const char *amount_of(struct arena *arena, const struct row *worst)
{
    return arena_printf(arena, "%s%s", row_number(worst, "is_bound") > 0 ? "at least " : "",
                        format_count(row_number(worst, "amount")).text);
}

static const char *among_packets(struct arena *arena, const struct row *worst)
{
    const double packets = row_number(worst, "packets");

    return isnan(packets) ? "" : arena_printf(arena, " in %s packets", format_count(packets).text);
}

/* Its evidence goes on from the link's name. Only retries can be another link's fault. */
static struct finding describe(struct arena *arena, const struct row *worst, const char *exclusion)
{
    const char *trouble = row_text(worst, "trouble"), *amount = amount_of(arena, worst);
    struct finding finding = {
        .kind = "link-errors",
        .advice =
            arena_printf(arena, "tell the admins, and meanwhile avoid it with %s.", exclusion),
    };

    if (strcmp(trouble, "down") == 0) {
        finding.title = "A link went down during the job";
        finding.evidence = arena_printf(arena, "went down %s time%s", amount,
                                        row_number(worst, "amount") == 1 ? "" : "s");
    } else if (strcmp(trouble, "errors") == 0) {
        finding.title = "A link has errors";
        finding.evidence =
            arena_printf(arena, "had %s errors%s", amount, among_packets(arena, worst));
    } else if (strcmp(trouble, "retries") == 0) {
        finding.title = "RDMA packets had to be sent again";
        finding.evidence =
            arena_printf(arena, "had %s retries%s", amount, among_packets(arena, worst));
        finding.advice = "tell the admins. Loss or congestion anywhere on the way causes retries, "
                         "so the node may be sound.";
    } else if (strcmp(trouble, "slow") == 0) {
        finding.kind = "slow-link";
        finding.title = "A link came up slower than its fellows";
        finding.evidence = arena_printf(arena, "came up at %g Gb/s, against %g Gb/s on other nodes",
                                        row_number(worst, "rate") / BYTES_PER_GIGABIT,
                                        row_number(worst, "usual_rate") / BYTES_PER_GIGABIT);
    }
    return finding;
}

static void add_finding(struct call *call, struct findings *findings, const struct row *worst)
{
    struct arena *arena = &call->arena;
    char **names = text_split(arena, row_text(worst, "nodes"));
    const char *counters = row_text(worst, "mishaps");
    size_t count = 0;

    while (names[count])
        count++;

    const char *nodes = hostlist_compress(arena, (const char *const *)names, count);
    struct finding finding = describe(
        arena, worst,
        strlen(nodes) > NODE_LIST_WIDTH ? "--exclude" : arena_printf(arena, "--exclude=%s", nodes));
    /* A newer server may know more kinds of trouble. */
    if (!finding.title)
        return;
    finding.evidence = arena_printf(
        arena, "%s on %s %s%s.%s", text_inert(arena, row_text(worst, "device")),
        row_text(worst, "node"), finding.evidence,
        counters ? arena_printf(arena, " (%s)", text_inert(arena, counters)) : "",
        count > 1 ? arena_printf(arena, " It is the worst of %zu such nodes.", count) : "");
    finding.advice = arena_printf(arena, "%s \"mpiacct nics -j %s\" has the figures.",
                                  finding.advice, row_text(worst, "label"));
    finding.cost = NAN;
    finding.step = row_value(worst, "step")->integer;
    findings_add(call, findings, finding);
}

int find_links(struct call *call, struct findings *findings)
{
    struct rows rows = { 0 };
    const int status = call_fetch(call, "findings/links", &rows);

    EACH (worst, rows)
        add_finding(call, findings, worst);
    return status;
}

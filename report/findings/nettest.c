/* A network test in the job found a slow node or uplink, congestion, or worse figures than before.
 */
#include <math.h>

#include "report/diagnosis/finding.h"

/* Where "moderate" ends. */
static const double HIGH_IMPACT = 2;

static void add(struct call *call, struct findings *findings, const struct row *run,
                struct finding finding)
{
    finding.advice = arena_printf(&call->arena, "%s \"mpiacct nettest -j %s\" has the figures.",
                                  finding.advice, row_text(run, "JobID"));
    finding.cost = NAN;
    finding.step = row_value(run, "step")->integer;
    findings_add(call, findings, finding);
}

static void judge(struct call *call, struct findings *findings, const struct row *run)
{
    const char *verdict = row_text(run, "Verdict"), *regressed = row_text(run, "RegressedTests");

    if (row_text(run, "SlowNodes"))
        add(call, findings, run,
            (struct finding){ .kind = "slow-link",
                              .title = "The network test found a slow node",
                              .evidence = verdict,
                              .advice =
                                  "tell the admins, and meanwhile avoid it with --exclude." });
    else if (row_text(run, "SlowUplinks"))
        add(call, findings, run,
            (struct finding){ .kind = "slow-link",
                              .title = "The network test found a slow uplink",
                              .evidence = verdict,
                              .advice =
                                  "tell the admins, and meanwhile keep jobs under one switch, "
                                  "with --switches=1." });
    else if (row_number(run, "certain_impact") >= HIGH_IMPACT)
        add(call, findings, run,
            (struct finding){ .kind = "congestion",
                              .title = "Other traffic slows this network down",
                              .evidence = verdict,
                              .advice = "keep a job under one switch, with --switches=1." });
    if (regressed)
        add(call, findings, run,
            (struct finding){ .kind = "network-regression",
                              .title = "The network test is worse than before",
                              .evidence = arena_printf(
                                  &call->arena, "Up to %.2f times worse than comparable runs: %s.",
                                  row_number(run, "Regression"), regressed),
                              .advice = "repeat it, to rule out other jobs' traffic." });
}

int find_nettest(struct call *call, struct findings *findings)
{
    struct rows runs = { 0 };
    int status = call_fetch(call, "nettest/runs", &runs);

    EACH (run, runs)
        judge(call, findings, run);
    return status;
}

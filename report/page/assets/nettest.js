// The section on network tests.

const UNIT_NAMES = { usec: "µs" };
const unitName = (units) => UNIT_NAMES[units] ?? units;
const IMPACT = { type: "factor", bar: true, optional: true };

// One chart for each test that ran at three sizes or more.
function sweepPlots(results) {
  const sweeps = [...groupBy(results.filter((result) => result.Avg != null), (result) => result.Test)];
  return sweeps.filter(([, steps]) => steps.length >= 3).map(([test, steps]) => {
    const sizes = steps.sort((left, right) => left.Size - right.Size).map((step) => formatBytes(step.Size));
    const series = { Mean: "Avg", "99%": "P99", "Loaded mean": "LoadedAvg", "Loaded 99%": "LoadedP99" };
    return plot({
      title: `${test} in ${unitName(steps[0].Units)}, log scale`,
      slots: evenSlots(sizes),
      series: Object.entries(series).map(([name, field]) =>
        ({ name, values: steps.map((step) => step[field]), line: "points" })),
      x: { title: "Size", ticks: slotTicks(sizes, 0.5) },
      y: QUANTITIES.real,
      log: true,
    });
  });
}

function impactPlots(results) {
  const loaded = results.filter((result) => result.ImpactAvg != null);
  const range = (result, field) => [result[field + "Low"], result[field + "High"]];
  const slot = (field) => (result, index) => ({
    from: index,
    to: index + 1,
    title: `${result.Test}, ${formatBytes(result.Size)}`,
    more: [["95% confidence", range(result, field).map(formatFactor).join(" to ")]],
  });
  const each = (title, field) => plot({
    title,
    slots: loaded.map(slot(field)),
    whiskers: loaded.map((result) => range(result, field)),
    series: [
      { name: "Under load", values: loaded.map((result) => result[field]), color: seriesColor(1) },
      { name: "Idle network", values: loaded.map(() => 1), line: "steps", dashed: true, color: "var(--muted)" },
    ],
    x: { title: "Test", ticks: slotTicks(loaded.map((result) => result.Test), 0.5) },
    y: QUANTITIES.factor,
  });
  return loaded.length > 0 && [each("Slowdown of the mean", "ImpactAvg"), each("Slowdown of the 99% tail", "ImpactP99")];
}

function nettestRun(job, run) {
  const ofRun = (data) => recordsOf(data).filter((record) => record.run_id === run.run_id);
  const results = ofRun(job.nettest_results);
  const congestors = ofRun(job.nettest_congestors).map((one) => ({ ...one, Test: one.Test ?? "(alone)" }));
  const nodes = ofRun(job.nettest_nodes).filter((node) => node.Latency != null);
  const switches = ofRun(job.nettest_switches);
  const standsOut = { heading: "Stands out", alarm: (one) => one.Slow && one.Slow !== "no" };

  return [
    run.Verdict && html("p", { class: "lead" }, run.Verdict),
    run.Problem && note(`The test ended early: ${run.Problem}`),
    facts([["Tool", run.Tool], ["Mode", run.Mode], ["Nodes", formatCount(run.NNodes)],
      ["Canary nodes", run.Mode === "load" && formatCount(run.Canaries)], ["Ranks", formatCount(run.Ranks)]]),
    columns(impactPlots(results), sweepPlots(results)),
    table(results.map((result) => ({ ...result, Units: unitName(result.Units) })), columnsOf(job.nettest_results, {
      Test: "Test", Size: { heading: "Size", type: "bytes" }, Units: "Unit", Avg: "Mean", P99: "99%",
      LoadedAvg: optional("Loaded mean"), LoadedP99: optional("Loaded 99%"),
      ImpactAvg: { heading: "Slowdown", ...IMPACT }, ImpactP99: { heading: "Slowdown, 99%", ...IMPACT },
      Effect: optional("Effect"), Skipped: optional("Skipped"),
    })),
    congestors.length > 0 && table(congestors, columnsOf(job.nettest_congestors, {
      Congestor: "Congestor", Test: "During", NNodes: "Nodes", Avg: "Mean, MiB/s", P99: "99%, MiB/s",
      ImpactAvg: { heading: "Slowdown of the test", ...IMPACT }, Skipped: optional("Skipped"),
    }), { caption: "Congestors" }),
    nodes.length > 0 && table(nodes, columnsOf(job.nettest_nodes, {
      Node: "Node", Role: optional("Role"), Slow: standsOut, Latency: "Latency, µs",
      Bandwidth: "Bandwidth, MiB/s", Slowdown: { heading: "Against a typical node", type: "factor" },
    }), { caption: "Nodes", sortBy: "Slowdown" }),
    switches.length > 0 && table(switches, columnsOf(job.nettest_switches, {
      Switch: "Switch", NNodes: "Nodes", Slow: standsOut, Latency: "Across, µs", InsideLatency: "Inside, µs",
      Bandwidth: "Across, MiB/s", InsideBandwidth: "Inside, MiB/s", Slowdown: { heading: "Slowdown", type: "factor" },
    }), { caption: "Uplinks", sortBy: "Slowdown" }),
  ];
}

function nettestSection(job) {
  const runs = recordsOf(job.nettest_runs);
  return runs.length > 0 && section("nettest", "Network test",
    "Bandwidths are per rank. 99% is the slow tail, also of a bandwidth. Whiskers show 95% confidence.",
    switcher("Run", runs, (run) => `${run.JobID} run ${run.Run}`, (run) => nettestRun(job, run)),
    cutHint(job.nettest_runs, "runs", "nettest --by=run"),
    cutHint(job.nettest_results, "results", "nettest"),
    cutHint(job.nettest_congestors, "congestor results", "nettest"),
    cutHint(job.nettest_switches, "switches", "nettest --by=switch"),
    cutHint(job.nettest_nodes, "nodes", "nettest"));
}

// The page about a scaling study.

// A slot for each run. Sizes mostly double, so even slots make a logarithmic axis.
function scalingPlots(scaling, runs) {
  const sizeOf = (run) => (scaling.by_nodes ? `${run.NNodes}` : `${run.Ranks} (${run.NNodes})`);
  const axes = {
    slots: evenSlots(runs.map((run) => `${run.JobID}: ${plural(run.Ranks, "rank")} on ${plural(run.NNodes, "node")}`)),
    x: { title: scaling.by_nodes ? "Nodes" : "Ranks (nodes)", ticks: slotTicks(runs.map(sizeOf), 0.5) },
    height: 280,
  };
  const measured = (name, field, color) =>
    ({ name, values: runs.map((run) => run[field]), color: seriesColor(color), line: "points", dots: true });
  const guide = (name, valueOf) =>
    ({ name, values: runs.map(valueOf), color: seriesColor(5), line: "points", dashed: true });

  return columns(
    plot({
      ...axes, title: scaling.weak ? "Scaled speedup" : "Speedup", y: QUANTITIES.factor, log: true, logBase: 2,
      series: [guide("Ideal", (run) => run.Ideal), measured("Measured", "Speedup", 0)],
    }),
    plot({
      ...axes, title: "Efficiency", y: QUANTITIES.percent,
      series: [guide("Threshold", () => scaling.threshold), measured("Load balance", "LoadBalance", 1),
        measured("Communication", "CommEff", 3), measured("Scaling", "Efficiency", 0)],
    }));
}

function scalingPage(scaling) {
  const runs = recordsOf(scaling.runs);
  const programs = [...new Set(runs.map((run) => run.App).filter(Boolean))].join(", ");
  const clock = scaling.by_elapsed ? "Times are those of the whole steps." : "Times are from MPI_Init to MPI_Finalize.";
  return [
    html("header", {},
      html("h1", {}, scaling.weak ? "Weak scaling" : "Strong scaling", programs && [" ", html("span", {}, programs)]),
      html("p", { class: "lead" }, scaling.verdict)),
    section("plots", "Speedup and efficiency", `Each run against the smallest. ${clock}`, scalingPlots(scaling, runs)),
    section("runs", "Runs", "The efficiency is the speedup as a share of the ideal one.",
      table(runs, columnsOf(scaling.runs, {
        JobID: "Job", NNodes: "Nodes", Ranks: "Ranks", Elapsed: "Elapsed", RunTime: "Run time", NodeHours: "Node hours",
        Speedup: "Speedup", Ideal: "Ideal", Efficiency: { heading: "Efficiency", bar: true },
        LoadBalance: "Load balance", CommEff: "Comm. efficiency",
      }))),
  ];
}

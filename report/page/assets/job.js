// The page about a job: its heading and totals, and the order of the other sections.

const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

function jobFacts(job, only) {
  return facts([
    ["State", only.ExitCode && only.ExitCode !== "0:0" ? `${only.State ?? ""} (${only.ExitCode})` : only.State],
    ["Start", only.Start],
    ["Elapsed", formatElapsed(only.Elapsed)],
    ["User", only.User],
    ["Account", only.Account],
    ["Partition", only.Partition],
    ["Nodes", only.NodeList],
    ["Program", only.App],
    ["MPI", only.Library],
    ["Transport", only.Transport],
  ]);
}

function jobNotes(job) {
  const { reason } = job;
  return [
    job.live && "This is a snapshot of a running job.",
    job.ranks == null && !job.nettest_runs.total && `There is no MPI data: ${reason}.`,
    job.ranks != null && job.partial && !job.live &&
      `The data is partial, with ${job.ranks} of ${job.expected_ranks} ranks: ${reason}.`,
    job.ranks != null && !job.partial && reason && `${capitalized(reason)}.`,
    job.ranks_elsewhere && `${plural(job.ranks_elsewhere, "more rank")} of the same MPI run were in other steps.`,
    job.detail_dropped &&
      "Detail was dropped to save space, so the heat map and the charts of time are incomplete or absent. Totals are whole.",
  ].filter(Boolean).map((text) => html("p", { class: "note" }, text));
}

function jobTiles(job, jobs) {
  const isEstimate = jobs.some((one) => one.estimated);
  const cpuTime = jobs.length === 1 && jobs[0].TotalCPU;
  const ifKnown = (value, text) => value != null && text;
  const offNodeShare = percentOf(job.offnode_bytes, job.p2p_bytes);
  return tiles([
    ["Time in MPI", estimate(formatPercent(percentOf(job.mpi_time, job.wall_time)), isEstimate),
      ifKnown(job.mpi_time, `${formatSeconds(job.mpi_time)} of ${formatSeconds(job.wall_time)} rank time`)],
    ["Ranks", formatCount(job.ranks), [
      ifKnown(job.nodes, `on ${plural(job.nodes, "node")}`),
      job.world_count > 1 && ` in ${job.world_count} MPI runs`]],
    ["Point-to-point", formatBytes(job.p2p_bytes), ifKnown(job.p2p_msgs, `in ${plural(job.p2p_msgs, "message")}`)],
    ["Between nodes", formatBytes(job.offnode_bytes),
      ifKnown(offNodeShare, `${formatPercent(offNodeShare)} of point-to-point`)],
    ["Collective", formatBytes(job.coll_bytes), ifKnown(job.coll_calls, `in ${plural(job.coll_calls, "call")}`)],
    job.rma_bytes && ["One-sided", formatBytes(job.rma_bytes), "in both directions"],
    job.wire_bytes && ["On the wire", formatBytes(job.wire_bytes),
      jobs.some((one) => one.WireShared === "yes") ? "at most: other jobs used the ports" : "with collectives and headers"],
    cpuTime && ["CPU time", formatSeconds(cpuTime), `memory: up to ${formatBytes(jobs[0].MaxRSS)} a rank`],
  ]);
}

function jobsSection({ jobs }) {
  return jobs.total > 1 && section("jobs", "Jobs", "Everything else on this page sums these.",
    table(recordsOf(jobs), columnsOf(jobs, {
      JobID: "Job", JobName: "Name", User: "User", State: "State", Start: "Start", Elapsed: "Elapsed",
      Ranks: "Ranks", Data: "Data", MPIPct: { heading: "In MPI", bar: true },
      ParallelEff: { heading: "Efficiency", optional: true },
      P2PBytes: "Point-to-point", CollBytes: "Collective",
    })),
    cutHint(jobs, "jobs", "list"));
}

function jobPage(job) {
  const jobs = recordsOf(job.jobs);
  const only = jobs.length === 1 ? jobs[0] : {};
  return [
    html("header", {},
      html("h1", {}, capitalized(job.label), only.JobName && [" ", html("span", {}, only.JobName)]),
      jobFacts(job, only), jobNotes(job)),
    allocationSection(job),
    (job.ranks != null || job.findings.length > 0) && findingsSection(job),
    [heldSection, sitesSection, regionsSection, nettestSection].map((make) => make(job)),
    job.ranks != null && jobTiles(job, jobs),
    [trafficSection, commsSection, opsSection, ranksSection, timelineSection, rcacheSection, jobsSection]
      .map((make) => make(job)),
  ];
}

// The page about a job: its heading, steps and totals, and the order of the other sections.

const hasFailed = (row) => Boolean(row.State && row.ExitCode && row.ExitCode !== "0:0");
const stateOf = (row) => (hasFailed(row) ? `${row.State} (${row.ExitCode})` : row.State);

// own is the step that the page is about, or else the job again.
function jobFacts(only, own) {
  return facts([
    ["State", hasFailed(own) ? html("span", { class: "alarm" }, stateOf(own)) : own.State],
    ["Start", own.Start],
    ["Elapsed", formatElapsed(own.Elapsed)],
    ["User", only.User],
    ["Account", only.Account],
    ["Partition", only.Partition],
    ["Nodes", own.NodeList],
    ["Program", only.App],
    ["MPI", only.Library],
    ["Transport", only.Transport],
  ]);
}

// Of a single run without findings, the verdict says it.
function unjudgedNotes({ unjudged, findings, world_count }) {
  const share = (count) => (world_count > 1 ? `, ${whole(count)} of ${plural(world_count, "MPI run")}` : "");
  return world_count > 1 || findings.length
    ? Object.entries(unjudged).map(([why, worlds]) => `Not judged${share(worlds.length)}: ${why}.`) : [];
}

const mpiShare = (job) => figure("percent", percentOf(job.mpi_time, job.wall_time), job.estimated_time > 0.01 * job.mpi_time);

function jobAllocation(job) {
  const { useful_time: useful, peak_time: peak, capacity_time: capacity } = job;
  if (percentOf(useful, capacity) == null)
    return job.mpi_time > 0 && html("p", { class: "lead" }, "The ranks spent ", mpiShare(job), " of their counted time in MPI.");
  return allocationSection(
    { ParallelEff: percentOf(useful, capacity), LoadBalance: percentOf(useful, peak), CommEff: percentOf(peak, capacity) },
    [figure("seconds", capacity - useful), " of the ranks' ", figure("seconds", capacity), " went on waiting and communicating."]);
}

function jobTiles(job, jobs) {
  const only = jobs.length === 1 ? jobs[0] : {};
  const ifKnown = (value, ...text) => value != null && text;
  const offNodeShare = percentOf(job.offnode_bytes, job.p2p_bytes);
  return tiles([
    ["Time in MPI", mpiShare(job),
      ifKnown(job.mpi_time, figure("seconds", job.mpi_time), " of ", figure("seconds", job.wall_time), " rank time")],
    ["Ranks", figure("count", job.ranks), [
      ifKnown(job.nodes, `on ${plural(job.nodes, "node")}`),
      job.world_count > 1 && ` in ${plural(job.world_count, "MPI run")}`]],
    ["Point-to-point", figure("bytes", job.p2p_bytes), ifKnown(job.p2p_msgs, `in ${plural(job.p2p_msgs, "message")}`)],
    ["Between nodes", figure("bytes", job.offnode_bytes),
      ifKnown(offNodeShare, `${formatPercent(offNodeShare)} of point-to-point`)],
    ["Collective", figure("bytes", job.coll_bytes), ifKnown(job.coll_calls, `in ${plural(job.coll_calls, "call")}`)],
    job.rma_bytes && ["One-sided", figure("bytes", job.rma_bytes), "in both directions"],
    job.wire_bytes && ["On the wire", figure("bytes", job.wire_bytes),
      jobs.some((one) => one.WireShared === "yes") ? "at most: other jobs used the ports" : "with collectives and headers"],
    only.TotalCPU && ["CPU time", figure("seconds", only.TotalCPU), ["memory: up to ", figure("bytes", only.MaxRSS), " a process"]],
  ]);
}

// Rows of the list, with those that failed first.
function listTable(data, noun, first) {
  const records = recordsOf(data).map((row) => ({ ...row, failed: hasFailed(row), State: stateOf(row) }));
  return [
    table(records.sort((left, right) => right.failed - left.failed), columnsOf(data, {
      ...first, State: { heading: "State", alarm: (row) => row.failed }, Elapsed: "Elapsed", Ranks: "Ranks",
      MPIPct: { heading: "In MPI", bar: true }, ParallelEff: optional("Efficiency"),
      Data: "Data", Reason: optional("Reason"),
    })),
    cutHint(data, `${noun}, those that failed or ran longest`, "list"),
  ];
}

// A single step that went well would only repeat the heading.
function stepsSection({ steps, is_step }) {
  const isWorthShowing = steps.total > 1 || recordsOf(steps).some(hasFailed);
  return !is_step && isWorthShowing && section("steps", "Steps",
    "This page sums these; “mpiacct html -j JOB.STEP” shows one. Any that failed come first.",
    listTable(steps, "steps", { JobID: "Step", JobName: "Name" }));
}

function jobsSection({ jobs }) {
  return jobs.total > 1 && section("jobs", "Jobs", "This page sums these. Any that failed come first.",
    listTable(jobs, "jobs", { JobID: "Job", JobName: "Name", User: "User" }));
}

function settingsSection({ Settings }) {
  return Settings && section("settings", "Settings", "The environment that shaped MPI.",
    html("p", { class: "settings" }, Settings.replace(/ (?=\w+=)/g, "\n")));
}

function jobPage(job) {
  const jobs = recordsOf(job.jobs);
  const only = jobs.length === 1 ? jobs[0] : {};
  const own = job.is_step ? recordsOf(job.steps).find((step) => job.label === `step ${step.JobID}`) ?? {} : only;
  const each = (...makers) => makers.map((make) => make(job));
  const heading = (notes) => html("header", {},
    html("h1", {}, capitalized(job.label), own.JobName && [" ", html("span", {}, own.JobName)]),
    jobFacts(only, own), notes.length > 0 && note(notes.join("\n")));

  // A network test counts none of its own calls, and its verdict is the job's.
  if (job.nettest_runs.total > 0 && job.worlds.every((world) => world.app === "mpiacct-nettest"))
    return [heading(job.caveats), job.findings.length > 0 && findingsSection(job),
      each(nettestSection, heldSection, jobsSection, stepsSection, devicesSection, neighboursSection, rcacheSection)];
  return [
    heading([...job.caveats, ...unjudgedNotes(job)]),
    each(jobAllocation, findingsSection, heldSection, jobsSection, stepsSection, sitesSection, regionsSection, nettestSection),
    job.ranks != null && jobTiles(job, jobs),
    each(trafficSection, commsSection, opsSection, ranksSection, timelineSection),
    each(devicesSection, switchesSection, neighboursSection, rcacheSection),
    settingsSection(only),
  ];
}

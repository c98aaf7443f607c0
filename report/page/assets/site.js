// The page about the site.

const SITE_KEYS = { account: "Account", user: "User", app: "Program", partition: "Partition", cluster: "Cluster", month: "Month" };
const DAY_MS = 86400e3;
const MOST_DAYS_FIRST = 120;

// Each gives a period's number, such as that of "2026-03", and the name of a number.
const PERIODS = {
  day: {
    number: (day) => Date.parse(day) / DAY_MS,
    name: (number) => new Date(number * DAY_MS).toISOString().slice(0, 10),
  },
  month: {
    number: (month) => month.slice(0, 4) * 12 + (month.slice(5) - 1),
    name: (number) => `${Math.floor(number / 12)}-${twoDigits(number % 12 + 1)}`,
  },
};

const measuredHours = (usage) => usage.NodeHours * usage.MeasuredPct / 100;

function siteTiles(all) {
  return tiles([
    ["Jobs", figure("count", all.Jobs), "with or without MPI"],
    ["Node-hours", figure("real", all.NodeHours), `${formatPercent(all.MeasuredPct)} with MPI data`],
    ["Time in MPI", figure("percent", all.MPIPct, all.estimated), "of the measured ranks' time"],
    ["Node-hours in MPI", figure("real", all.MPINodeHours, all.estimated), "the most that tuning could gain"],
    ["Point-to-point", figure("bytes", all.P2PBytes), "sent"],
    ["Collective", figure("bytes", all.CollBytes), "handed in"],
  ]);
}

function causesSection(site) {
  if (!site.runs && !site.kinds?.total) return null;
  const open = (loss) => findingArticle({ title: loss.Title, evidence: [loss.Evidence], advice: [loss.Advice] });
  const unjudged = site.unjudged_runs > 0 && `, of which ${whole(site.unjudged_runs)} could not be judged`;
  return section("causes", "Findings", [site.kinds.total ? "What time was lost to" : "None",
    ` in the ${plural(site.runs, "MPI run")} since ${site.causes_since}`, unjudged, ". “mpiacct findings -a” takes other periods."],
    site.kinds.total > 0 && [
      dataTable(site.kinds, {
        Kind: "Kind", Jobs: "Jobs", Users: "Users", LostNodeHours: "Lost node-hours",
        LostPct: { heading: "Share", bar: true }, JobID: "Most in job", Title: "Its finding",
      }, { sortBy: "LostNodeHours", noun: "kinds", command: "findings --by=kind" }),
      dataTable(site.findings, {
        JobID: "Job", User: "User", App: "Program", Kind: "Kind",
        LostNodeHours: { heading: "Lost node-hours", bar: true }, CostPct: "Of its time",
      }, { caption: "Whom to help first, and how", sortBy: "LostNodeHours", open, noun: "findings, the costliest", command: "findings -a" }),
    ]);
}

function usagePlots(site, key) {
  const records = recordsOf(site[key]);
  const { number, name } = PERIODS[key];
  const first = number(records[0].Key);
  const slots = records.map((usage) =>
    ({ from: number(usage.Key) - first, to: number(usage.Key) - first + 1, title: usage.Key, more: [["Jobs", formatCountInFull(usage.Jobs)]] }));
  const names = Array.from({ length: slots[slots.length - 1].to }, (_, index) => name(first + index));
  const frame = { slots, x: { title: capitalized(key), ticks: slotTicks(names, 0.5) } };
  const each = (title, color, valueOf) => ({ name: title, color: seriesColor(color), values: records.map(valueOf) });
  const traffic = (title, field) => each(title, TRAFFIC_COLORS[title], (usage) => usage[field]);

  return [
    plot({ ...frame, title: "Node-hours", y: QUANTITIES.real, series: [
      each("In MPI", 2, (usage) => usage.MPINodeHours),
      each("Rest of those with MPI data", 4, (usage) => Math.max(0, measuredHours(usage) - usage.MPINodeHours)),
      each("Without MPI data", 5, (usage) => usage.NodeHours - measuredHours(usage)),
    ] }),
    plot({ ...frame, title: "Bytes", y: QUANTITIES.bytes, series: [
      traffic("Point-to-point", "P2PBytes"), traffic("Collective", "CollBytes"), traffic("One-sided", "RMABytes"),
    ] }),
    cutHint(site[key], `${key}s, the latest`, `site --by ${key}`),
  ];
}

function usageTable(site, key) {
  return dataTable(site[key], {
    Key: { heading: SITE_KEYS[key], type: "text" }, Jobs: "Jobs", NodeHours: { heading: "Node-hours", bar: true },
    MeasuredPct: "With data", MPIPct: { heading: "In MPI", bar: true }, ParallelEff: optional("Efficiency"),
    P2PBytes: "Point-to-point", OffNodePct: "Off node", CollBytes: "Collective", RMABytes: optional("One-sided"),
  }, { sortBy: key === "month" ? "Key" : "NodeHours", noun: "rows", command: `site --by ${key}` });
}

function gainSection({ jobs }) {
  return jobs.total > 0 && section("gain", "Most to gain",
    `The top ${whole(jobs.total)} by node-hours in MPI; “mpiacct site --by job” has all, and “mpiacct show -j JOB” says why.`,
    table(recordsOf(jobs), columnsOf(jobs, {
      JobID: "Job", User: "User", Account: "Account", App: "Program", Day: "Ended", NodeHours: "Node-hours",
      MPIPct: "In MPI", MPINodeHours: { heading: "Node-hours in MPI", bar: true }, OffNodePct: "Off node",
    }), { sortBy: "MPINodeHours" }));
}

function softwareSections({ calls, libraries }) {
  return [
    calls?.total > 0 && section("calls", "MPI functions", "What the programs called.",
      dataTable(calls, {
        Call: "Function", Users: "Users", Calls: "Calls", SentBytes: "Sent", Time: "Time",
        TimePct: { heading: "Share of time in MPI", bar: true },
      }, { sortBy: "TimePct", noun: "functions", command: "site --by call" })),
    libraries?.total > 0 && section("libraries", "MPI libraries", "What they ran on.",
      dataTable(libraries, {
        Library: "Library", Users: "Users", Runs: "Runs", Ranks: "Ranks", RankHours: "Rank-hours",
        RankHoursPct: { heading: "Share", bar: true }, Uncounted: optional("Uncounted ranks"),
      }, { sortBy: "RankHoursPct", noun: "libraries", command: "site --by library" })),
  ];
}

function sitePage(site) {
  const days = recordsOf(site.day);
  const [all] = recordsOf(site.all);
  const numbers = days.map((day) => PERIODS.day.number(day.Key));
  const periods = numbers[days.length - 1] - numbers[0] > MOST_DAYS_FIRST ? ["month", "day"] : ["day", "month"];
  const heading = html("header", {},
    html("h1", {}, "MPI usage", days.length > 0 && site.day.total === days.length &&
      [" ", html("span", {}, `${days[0].Key} to ${days[days.length - 1].Key}`)]),
    facts([["Only users", site.only_user ?? site.only_uid], ["Only accounts", site.only_accounts],
      ["Only partitions", site.only_partition], ["Only clusters", site.only_clusters]]),
    site.own_jobs_only && note("This covers one user's jobs, since the site keeps the others private."),
    !days.length && note("Nothing has been recorded that matches."));

  return [heading, days.length > 0 && [
    allocationSection(all, "Where the ranks' time went, in the steps for which that is known."),
    causesSection(site),
    gainSection(site),
    siteTiles(all),
    section("history", "Over time", "A job counts in the period in which it ended.",
      switcher("Period", periods, (key) => `By ${key}`, (key) => usagePlots(site, key))),
    section("usage", "Usage", "The headings sort.",
      switcher("Key", Object.keys(SITE_KEYS), (key) => SITE_KEYS[key], (key) => usageTable(site, key))),
    uplinksSection(site),
    softwareSections(site),
  ]];
}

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

// As in the rollups themselves, a site's total is of what was measured, and unknown if nothing was.
function measuredSum(records, field) {
  const values = records.map((record) => record[field]).filter((value) => value != null);
  return values.length ? sum(values) : null;
}

function siteTiles(months) {
  const total = (field) => measuredSum(months, field);
  const measured = sum(months.map(measuredHours));
  return tiles([
    ["Jobs", formatCount(total("Jobs")), "with or without MPI"],
    ["Node-hours", formatReal(total("NodeHours")),
      `${formatPercent(percentOf(measured, total("NodeHours")))} with MPI data`],
    ["Node-hours in MPI", estimate(formatReal(total("MPINodeHours")), months.some((month) => month.estimated)),
      `${formatPercent(percentOf(total("MPINodeHours"), measured))} of those with data`],
    ["Point-to-point", formatBytes(total("P2PBytes")), "sent"],
    ["Collective", formatBytes(total("CollBytes")), "handed in"],
  ]);
}

function usagePlots(site, key) {
  const records = recordsOf(site[key]);
  const { number, name } = PERIODS[key];
  const first = number(records[0].Key);
  const slots = records.map((usage) =>
    ({ from: number(usage.Key) - first, to: number(usage.Key) - first + 1, title: usage.Key, more: [["Jobs", formatCount(usage.Jobs)]] }));
  const names = Array.from({ length: slots[slots.length - 1].to }, (_, index) => name(first + index));
  const frame = { slots, x: { title: capitalized(key), ticks: (count) => slotTicks(names, 0.5)(count / 1.3) } };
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
    cutHint(site[key], `${key}s`, `site --by ${key}`),
  ];
}

function usageTable(site, key) {
  return [
    table(recordsOf(site[key]), columnsOf(site[key], {
      Key: { heading: SITE_KEYS[key], type: "text" }, Jobs: "Jobs", NodeHours: { heading: "Node-hours", bar: true },
      MeasuredPct: "With data", MPIPct: { heading: "In MPI", bar: true }, P2PBytes: "Point-to-point",
      OffNodePct: "Off node", CollBytes: "Collective", RMABytes: { heading: "One-sided", optional: true },
    }), { sortBy: key === "month" ? null : "NodeHours" }),
    cutHint(site[key], "rows", `site --by ${key}`),
  ];
}

function gainSection({ jobs }) {
  return jobs.total > 0 && section("gain", "Most to gain",
    "The jobs with the most node-hours in MPI. “mpiacct show -j JOB” says why.",
    table(recordsOf(jobs), columnsOf(jobs, {
      JobID: "Job", User: "User", Account: "Account", App: "Program", Day: "Ended", NodeHours: "Node-hours",
      MPIPct: "In MPI", MPINodeHours: { heading: "Node-hours in MPI", bar: true }, OffNodePct: "Off node",
    }), { sortBy: "MPINodeHours" }));
}

function softwareSections({ calls, libraries }) {
  return [
    calls?.total > 0 && section("calls", "MPI functions", "What the programs called.",
      table(recordsOf(calls), columnsOf(calls, {
        Call: "Function", Users: "Users", Calls: "Calls", SentBytes: "Sent", Time: "Time",
        TimePct: { heading: "Share of time in MPI", bar: true },
      }), { sortBy: "TimePct" })),
    libraries?.total > 0 && section("libraries", "MPI libraries", "What they ran on.",
      table(recordsOf(libraries), columnsOf(libraries, {
        Library: "Library", Users: "Users", Runs: "Runs", Ranks: "Ranks", RankHours: "Rank-hours",
        RankHoursPct: { heading: "Share", bar: true },
      }), { sortBy: "RankHoursPct" })),
  ];
}

function sitePage(site) {
  const days = recordsOf(site.day);
  const periods = days.length > MOST_DAYS_FIRST ? ["month", "day"] : ["day", "month"];
  const heading = html("header", {},
    html("h1", {}, "MPI usage", days.length > 0 && site.day.total === days.length &&
      [" ", html("span", {}, `${days[0].Key} to ${days[days.length - 1].Key}`)]),
    facts([["Only users", site.only_user ?? site.only_uid], ["Only accounts", site.only_accounts],
      ["Only partitions", site.only_partition], ["Only clusters", site.only_clusters]]),
    site.own_jobs_only && html("p", { class: "note" }, "This covers one user's jobs, since the site keeps the others private."),
    !days.length && html("p", { class: "note" }, "Nothing has been recorded that matches."));

  return [heading, days.length > 0 && [
    siteTiles(recordsOf(site.month)),
    gainSection(site),
    section("history", "Over time", "A job counts in the period in which it ended.",
      switcher("Period", periods, (key) => `By ${key}`, (key) => usagePlots(site, key))),
    section("usage", "Usage", "Click a heading to sort.",
      switcher("Key", Object.keys(SITE_KEYS), (key) => SITE_KEYS[key], (key) => usageTable(site, key))),
    softwareSections(site),
  ]];
}

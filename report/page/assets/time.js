// The sections on time: by rank, and over the course of the job.

function rankSlots(world, blocks) {
  const nodeOf = nodeFinder(world);
  const binned = world.times.block > 1;
  return blocks.map((block) => {
    const to = Math.min(block.first + world.times.block, world.size);
    const onNode = (rank) => (nodeOf(rank) ? `${rank} (${nodeOf(rank)})` : rank);
    return {
      from: block.first,
      to,
      get title() {
        return binned ? `Ranks ${span(block.first, to - 1)}` : `Rank ${onNode(block.first)}`;
      },
      get more() {
        return [
          ["Share of counted time", estimate(formatPercent(percentOf(block.mpi, block.wall)), world.times.estimated)],
          binned && ["Most in MPI", `rank ${onNode(block.most_rank)}`],
          binned && ["Least in MPI", `rank ${onNode(block.least_rank)}`],
        ];
      },
    };
  });
}

function ranksTable({ ranks }) {
  const isOdd = (rank) => rank.State !== "finalized";
  return dataTable(ranks, {
    Rank: "Rank", Node: optional("Node"),
    ...(recordsOf(ranks).some(isOdd) && { State: { heading: "State", alarm: isOdd } }),
    RankTime: "Run time", MPIPct: { heading: "In MPI", bar: true }, SentBytes: "Sent", RecvBytes: "Received",
    WireBytes: optional("On the wire"), TotalCPU: optional("CPU time"), CPUWait: optional("Wait for a core"),
    CPUs: optional("CPUs"), Threads: optional("Threads"), MaxRSS: optional("Memory"),
  }, { noun: "ranks, those longest outside MPI", command: "ranks" });
}

function worldTimes(job, world) {
  const unjudged = Object.keys(job.unjudged).find((why) => job.unjudged[why].includes(world.id));
  const blocks = recordsOf(world.times);
  const { block, estimated } = world.times;
  const each = (name, color, valueOf, line) => ({ name, color, values: blocks.map(valueOf), line });
  const nodeOf = nodeFinder(world);
  const extreme = (name, field, sign) => {
    const found = blocks.reduce((best, one) => (sign * one[field] > sign * best[field] ? one : best));
    const rank = found[field + "_rank"];
    return [name, `rank ${rank}${nodeOf(rank) ? " on " + nodeOf(rank) : ""}, ` +
      estimate(formatSeconds(found[field]), estimated)];
  };
  const ticks = (width) => linearTicks(QUANTITIES.count, world.size, ticksWithin(width))
    .map(([rank]) => [rank + 0.5, String(rank)]);

  return [
    unjudged ? note(`These times do not tell who waited for whom: ${unjudged}.`)
      : hint("A rank with much less time in MPI than the others is usually the one that they wait for."),
    plot({
      title: block > 1 ? `Time in MPI, as the mean of each ${block} ranks` : "Time in MPI",
      slots: rankSlots(world, blocks),
      series: [
        each("Synchronising collectives", seriesColor(TRAFFIC_COLORS.Collective), (one) => one.sync),
        each("Other calls", seriesColor(0), (one) => Math.max(0, one.mpi - one.sync)),
        ...(block > 1 ? [
          each("Most of one rank", seriesColor(5), (one) => one.most, "steps"),
          each("Least of one rank", "var(--text)", (one) => one.least, "steps"),
        ] : []),
      ],
      x: { title: "Rank", ticks },
      y: QUANTITIES.seconds,
      height: 220,
      estimated,
    }),
    !unjudged && facts([extreme("Least in MPI", "least", -1), extreme("Most in MPI", "most", 1)]),
    ranksTable(world),
  ];
}

function ranksSection(job) {
  const times = runSwitcher(job, (world) => recordsOf(world.times).some((block) => block.most > 0),
    (world) => worldTimes(job, world), { lack: "without recorded time in MPI", command: "ranks" });
  return times && section("ranks", "Time per rank", "Where each rank ran, and what it did.", times);
}

// Slots and an axis for records that each cover Interval seconds from startOf(record).
function overTime(records, startOf, title) {
  const slots = records.map((record) => {
    const from = Math.max(0, startOf(record)), to = startOf(record) + record.Interval;
    return { from, to, title: `${formatSeconds(from)} to ${formatSeconds(to)}` };
  });
  return { slots, x: { title, ticks: timeTicks(largest(slots.map((slot) => slot.to))) } };
}

function timelineSection(job) {
  const points = recordsOf(job.timeline);
  if (!points.length) return null;
  const frame = { ...overTime(points, (point) => point.Time, "Time from the first interval"), height: 160 };
  const rate = (title, field) => plot({
    ...frame,
    title,
    series: [{ name: title, color: seriesColor(TRAFFIC_COLORS[title]), values: points.map((point) => quotient(point[field], point.Interval)) }],
    y: QUANTITIES.rate,
  });
  const plots = [
    plot({
      ...frame,
      title: "Share of time in MPI",
      series: [{ name: "In MPI", color: seriesColor(2), values: points.map((point) => point.MPIPct) }],
      y: QUANTITIES.percent,
      estimated: points.some((point) => point.estimated),
    }),
    rate("Point-to-point", "P2PBytes"), rate("Collective", "CollBytes"), rate("One-sided", "RMABytes"),
  ];
  return plots.some(Boolean) &&
    section("timeline", "Timeline", `All ranks together, in intervals of ${formatSeconds(points[0].Interval)}.`, plots);
}

// The sections on communicators, operations and message sizes.

const MOST_SIZE_SERIES = 5;
const FEWEST_BINS = 9;
const CLASS_NAMES = { p2p: "Point-to-point", coll: "Collective", rma: "One-sided", other: "Any messages" };
const SPREAD_COLUMNS = { LongestCall: "Longest", MinRankTime: "Least of a rank", MaxRankTime: "Most", MaxRank: "By rank" };

// Bin 0 holds empty transfers, and bin k those of 2^(k-1) to 2^k - 1 bytes.
const binStart = (bin) => formatBytes(bin && 2 ** (bin - 1));
const binTitle = (bin) => (bin < 2 ? binStart(bin) : `${binStart(bin)} to under ${binStart(bin + 1)}`);

// The most frequent groups, and the others as one.
function sizeSeries(records, nameOf, bins) {
  const total = (members) => sum(members.map((member) => member.Count));
  const groups = [...groupBy(records, nameOf)].sort(([, left], [, right]) => total(right) - total(left));
  const rest = groups.splice(MOST_SIZE_SERIES).flatMap(([, members]) => members);
  if (rest.length) groups.push(["Others", rest]);
  return groups.map(([name, members]) =>
    ({ name, values: bins.map((bin) => total(members.filter((member) => member.bin === bin))) }));
}

// A chart that is one of several has them all in range, so that their axes agree.
function sizesPlot(title, records, nameOf, { range = records, ...options } = {}) {
  if (!records.length) return null;
  const used = range.map((record) => record.bin);
  const count = Math.max(...used) - Math.min(...used) + 1;
  const spare = Math.max(1, Math.ceil((FEWEST_BINS - count) / 2));
  const first = Math.max(0, Math.min(...used) - spare);
  const bins = Array.from({ length: count + 2 * spare }, (_, index) => first + index);
  const series = sizeSeries(records, nameOf, bins).map((one) => ({ ...one, ...options.series }));
  return plot({
    title: series.length === 1 && series[0].name !== title ? `${title}: ${series[0].name}` : title,
    slots: evenSlots(bins.map(binTitle)),
    series,
    x: { title: "Size", ticks: slotTicks(bins.map(binStart), 0) },
    y: QUANTITIES.count,
    height: options.height,
  });
}

function opsTable(data, records, more = {}) {
  return table(records, columnsOf(data, {
    Op: "Operation", Calls: "Calls", SentBytes: "Sent", RecvBytes: "Received",
    ReadBytes: optional("Read"), WrittenBytes: optional("Written"), AvgTime: "Per call",
    Time: { heading: "Time", bar: true }, ...more,
  }), { sortBy: records.some((record) => record.Time) ? "Time" : "Calls" });
}

function commsTable(job, comms, open) {
  const some = (field) => comms.some((comm) => comm[field] != null);
  return table(comms, columnsOf(job.comms, {
    Comm: "Name",
    ...runColumns(job),
    Size: "Size",
    Members: "Members",
    P2PMsgs: optional("Messages"),
    P2PBytes: optional("Point-to-point"),
    OffNodeBytes: optional("Off node"),
    CollCalls: optional("Coll. calls"),
    CollBytes: optional("Collective"),
    RMABytes: optional("One-sided"),
    Time: { heading: "Time", bar: true },
    WaitTime: optional("Waiting"),
    ...(some("Straggler") && { Straggler: "Straggler" }),
  }), { sortBy: some("Time") ? "Time" : "P2PBytes", open });
}

function commDetail(job, comm) {
  const ofComm = (data) => recordsOf(data).filter((record) => record.comm === comm.comm);
  return stack(
    columns(opsTable(job.comm_ops, ofComm(job.comm_ops)),
      sizesPlot("Transfers by size", ofComm(job.comm_sizes), (size) => size.Op)),
    facts([
      ["Times made", comm.Instances > 1 && figure("count", comm.Instances)],
      ["Between ranks, one to all", comm.O2ABytes && figure("bytes", comm.O2ABytes)],
      ["Between ranks, all to one", comm.A2OBytes && figure("bytes", comm.A2OBytes)],
      ["Between ranks, all to all", comm.A2ABytes && figure("bytes", comm.A2ABytes)],
    ]));
}

// Those of one name and size share a row, which opens into them.
function foldedComms(job, comms) {
  const keyOf = (comm) => JSON.stringify([comm.World, comm.Size, comm.Kind, comm.Comm]);
  const members = groupBy(comms, keyOf);
  const groups = recordsOf(job.folded_comms).map((group) =>
    (group.Count > 1 ? { ...group, Members: plural(group.Count, "communicator") } : group));
  const open = (group) => {
    const held = members.get(keyOf(group));
    if (!held) return hint("Left out of this page; “mpiacct comms” and “mpiacct ops” have it.");
    if (group.Count === 1) return commDetail(job, group);
    return stack(commsTable(job, held, (comm) => commDetail(job, comm)), cutNote(held.length, group.Count, "of these", "comms"));
  };
  return [commsTable(job, groups, open), cutHint(job.folded_comms, "rows, those that took longest", "comms --fold")];
}

function commsSection(job) {
  const comms = recordsOf(job.comms);
  const worthFolding = job.comms.total > FIRST_ROWS && job.folded_comms.total < job.comms.total;
  const layouts = [
    worthFolding && ["Alike together", () => foldedComms(job, comms)],
    ["Each", () => [commsTable(job, comms, (comm) => commDetail(job, comm)),
      cutHint(job.comms, "communicators, those that took longest", "comms")]],
  ];
  return comms.length > 0 && section("comms", "Communicators",
    "A row opens into its operations and sizes. The headings sort.",
    switcher("Rows", layouts.filter(Boolean), ([label]) => label, ([, draw]) => draw()));
}

function opsSection(job) {
  const ops = recordsOf(job.ops);
  const sizes = recordsOf(job.sizes);
  const nameOf = (size) => CLASS_NAMES[size.Class];
  const plots = [...groupBy(sizes, nameOf)].map(([name, records]) => sizesPlot("Transfers by size", records, nameOf, {
    range: sizes,
    height: 160,
    series: { color: seriesColor(TRAFFIC_COLORS[name] ?? 5) },
  }));
  return ops.length > 0 && section("ops", "Operations and sizes", "Over all communicators.",
    opsTable(job.ops, ops, ops.some((op) => op.Time) && SPREAD_COLUMNS), columns(plots));
}

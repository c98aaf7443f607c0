// The sections on communicators, operations and message sizes.

const MOST_SIZE_SERIES = 5;
const CLASS_NAMES = { p2p: "Point-to-point", coll: "Collective", rma: "One-sided", other: "Any messages" };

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
  const first = Math.max(0, Math.min(...used) - 1);
  const bins = Array.from({ length: Math.max(...used) + 2 - first }, (_, index) => first + index);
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

function opsTable(data, records) {
  return table(records, columnsOf(data, {
    Op: "Operation", Calls: "Calls", SentBytes: "Sent", RecvBytes: "Received", AvgTime: "Per call",
    Time: { heading: "Time", bar: true },
  }), { sortBy: records.some((record) => record.Time) ? "Time" : "Calls" });
}

function commsSection(job) {
  const comms = recordsOf(job.comms);
  if (!comms.length) return null;
  const ops = groupBy(recordsOf(job.comm_ops), (op) => op.comm);
  const sizes = groupBy(recordsOf(job.comm_sizes), (size) => size.comm);
  const optional = (heading) => ({ heading, optional: true });

  const open = (comm) => stack(
    facts([
      ["Members", comm.Members],
      ["Times made", comm.Instances > 1 && formatCount(comm.Instances)],
      ["One to all", comm.O2ABytes && formatBytes(comm.O2ABytes)],
      ["All to one", comm.A2OBytes && formatBytes(comm.A2OBytes)],
      ["All to all", comm.A2ABytes && formatBytes(comm.A2ABytes)],
    ]),
    columns(opsTable(job.comm_ops, ops.get(comm.comm) ?? []),
      sizesPlot("Transfers by size", sizes.get(comm.comm) ?? [], (size) => size.Op)));

  return section("comms", "Communicators", "Click a heading to sort, and a row for its operations and sizes.",
    table(comms, columnsOf(job.comms, {
      Comm: "Name",
      ...(job.world_count > 1 && { JobID: "Step" }),
      Size: "Size",
      Members: "Members",
      P2PMsgs: "Messages",
      P2PBytes: "Point-to-point",
      OffNodeBytes: optional("Off node"),
      CollCalls: "Coll. calls",
      CollBytes: "Collective",
      RMABytes: optional("One-sided"),
      Time: { heading: "Time", bar: true },
      WaitTime: optional("Waiting"),
      ...(comms.some((comm) => comm.Straggler != null) && { Straggler: "Straggler" }),
    }), { sortBy: comms.some((comm) => comm.Time) ? "Time" : "P2PBytes", open }),
    cutHint(job.comms, "communicators, those that took longest", "comms"));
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
    columns(opsTable(job.ops, ops), stack(plots)));
}

// The sections on what lies between the nodes.

function devicesSection({ nics, steps, nodes, no_switches_why }) {
  const isFaulty = (device) => device.Errors > 0 || device.LinkDowns > 0;
  const devices = recordsOf(nics).sort((left, right) => isFaulty(right) - isFaulty(left) || right.SentBytes - left.SentBytes);
  return nics.total > 0 && section("nics", "Devices",
    "All that each node's devices carried, also for file systems. A batch step includes the steps that it ran. " +
    "Any with errors come first.",
    table(devices, columnsOf(nics, {
      ...(steps.total > 1 && { JobID: "Step" }), Node: "Node", Device: "Device", Gbps: "Gbit/s",
      SentBytes: { heading: "Sent", bar: true }, RecvBytes: "Received", BusyPct: "Busy",
      Errors: { heading: "Errors", alarm: (device) => device.Errors > 0 },
      LinkDowns: { ...optional("Link down"), alarm: (device) => device.LinkDowns > 0 },
      Retries: optional("Retries"), Drops: optional("Drops"),
      Shared: "Shared", Reason: optional("Reason"),
    })),
    cutHint(nics, "devices, those that had errors or sent most", "nics"),
    nodes > 1 && no_switches_why && hint(`No switches are recorded: ${no_switches_why}.`));
}

function switchesSection(job) {
  const { leaves, switch_pairs: pairs, unplaced_switch_bytes: unplaced } = job;
  const bytes = (heading, bar) => ({ heading, type: "bytes", bar });
  return leaves?.total > 0 && section("switches", "Switches",
    "The point-to-point traffic between nodes, by leaf switch. What leaves one shares its uplinks with other jobs.",
    columns(
      stack(dataTable(leaves, {
        Switch: { heading: "Switch", type: "text" }, Bytes: bytes("Leaves it", true), InBytes: bytes("Enters it"), WithinBytes: bytes("Stays under it"),
      }, { caption: "Each switch", sortBy: "Bytes", noun: "switches, those that sent most", command: "peers --by=switch" })),
      pairs.total > 0 && stack(dataTable(pairs, {
        ...runColumns(job), Src: "From", Dst: "To", Bytes: { heading: "Bytes", bar: true }, Msgs: "Messages",
      }, { caption: "Between switches", sortBy: "Bytes", noun: "pairs, the heaviest", command: "peers --by=switch" }))),
    unplaced !== 0 && hint(`Not shown: ${formatBytes(unplaced)} from or to nodes whose switch is not known.`));
}

function neighboursSection({ neighbours, own_jobs_only, steps }) {
  if (!neighbours) return null;
  return section("neighbours", "Neighbours", [
    neighbours.total ? "Steps that used the same uplinks at the same time. That alone does not show that they slowed this one."
      : own_jobs_only ? "None can be named." : "No monitored step that has ended used the same uplinks at the same time.",
    own_jobs_only && " The site keeps other users' jobs private."],
    neighbours.total > 0 && dataTable(neighbours, {
      ...(steps.total > 1 && { JobID: "Step" }), OtherJobID: "Beside", User: "User", App: "Program", Switch: "Uplink of",
      Overlap: "For", BytesDuring: { heading: "Its bytes meanwhile", bar: true },
    }, { sortBy: "BytesDuring", noun: "neighbours, the heaviest", command: "neighbours" }));
}

function uplinksSection({ switches }) {
  return switches?.total > 0 && section("switches", "Switches", "The load that monitored runs put on each switch's uplink.",
    dataTable(switches, {
      Switch: "Switch", Parent: "Below", ...(new Set(recordsOf(switches).map((one) => one.Cluster)).size > 1 && { Cluster: "Cluster" }),
      Users: "Users", Runs: "Runs", Spanning: "Also elsewhere", Unmeasured: optional("Not measured"),
      OutBytes: { heading: "Out", bar: true }, InBytes: { heading: "In", bar: true },
    }, { sortBy: "OutBytes", noun: "switches, the busiest", command: "site --by switch" }));
}

// The sections on what lies between the nodes.

function devicesSection({ nics, steps }) {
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
    cutHint(nics, "devices, those that had errors or sent most", "nics"));
}

// The sections on the regions that the program named, and on calls that never returned.

function regionsSection({ regions }) {
  return regions.total > 0 && section("regions", "Regions", "As the program named them. Each includes those inside it.",
    dataTable(regions, {
      Region: "Region", Ranks: "Ranks", Calls: "Calls", Time: { heading: "Time", bar: true }, MPITime: "In MPI",
      P2PMsgs: optional("Messages"), P2PBytes: optional("Point-to-point"), CollBytes: optional("Collective"),
      ParallelEff: "Efficiency", LoadBalance: "Load balance", CommEff: "Comm. efficiency",
      Unended: optional("Not ended"), Unbegun: optional("Not begun"),
    }, { sortBy: "Time", noun: "regions, those that took longest", command: "regions" }));
}

function heldSection(job) {
  const { held, live } = job;
  return held.total > 0 && section("held", "Unfinished calls",
    live ? "The ranks that are in MPI now." : "The ranks that ended inside MPI.",
    dataTable(held, {
      ...runColumns(job),
      Rank: "Rank", Node: "Node", LastCall: "Call", StuckFor: { heading: "For", bar: true }, WaitsFor: "Waits for",
      LastTag: "Tag", LastComm: "Communicator", LastSite: "Called at",
    }, { sortBy: "StuckFor", noun: "ranks, those held longest", command: "ranks" }));
}

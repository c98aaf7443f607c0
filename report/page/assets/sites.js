// The section with the lines of the program at which time in MPI went.

function sitesSection({ sites }) {
  return sites.total > 0 && section("sites", "Call sites", "Where in the program the time in MPI went.",
    table(recordsOf(sites), columnsOf(sites, {
      Op: "Operation", Function: "Function", File: { heading: "File", optional: true },
      Line: { heading: "Line", optional: true }, Object: "Object", Time: "Time",
      TimePct: { heading: "Of time in MPI", bar: true },
    }), { sortBy: "Time" }),
    cutHint(sites, "call sites", "callsites"));
}

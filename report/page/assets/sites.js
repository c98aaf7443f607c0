// The section with the lines of the program at which time in MPI went.

function sitesSection({ sites }) {
  return sites.total > 0 && section("sites", "Call sites", "Where in the program the time in MPI went.",
    dataTable(sites, {
      Op: "Operation", Function: "Function", File: optional("File"),
      Line: optional("Line"), Object: "Object", Time: "Time",
      TimePct: { heading: "Of time in MPI", bar: true },
    }, { sortBy: "Time", noun: "call sites, the costliest", command: "callsites" }));
}

// Ranks mean something only within one MPI run, so a picture of them shows one at a time.

// The numbers are those of the field World.
const runColumns = (job) => job.world_count > 1 && { JobID: "Step", World: "Run" };
const runLabel = (world) => `Run ${world.number}: ${[world.label, world.app].filter(Boolean).join(" ")}`;

// Shows the busiest of the runs that have(world) something to draw, and says why others are missing.
function runSwitcher(job, have, draw, { lack, command }) {
  const worlds = job.worlds.filter(have);
  if (!worlds.length) return null;
  const inOrder = [...worlds].sort((left, right) => left.number - right.number);
  const lacking = job.worlds.length - worlds.length;
  return [
    worlds.length === 1 && job.world_count > 1 && html("h3", {}, runLabel(worlds[0])),
    switcher("MPI run", inOrder, runLabel, draw, worlds[0]),
    lacking > 0 && hint(`Not shown: ${plural(lacking, "run")} ${lack}.`),
    cutNote(job.worlds.length, job.world_count, "MPI runs, the busiest", command),
  ];
}

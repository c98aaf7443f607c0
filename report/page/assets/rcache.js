// The section on UCX's registration caches. Caches can hold the same memory, so each has its own charts.

const RCACHE_STATES = {
  "no cache": "UCX ran without a registration cache.",
  empty: "UCX's registration caches stayed empty.",
  unavailable: "UCX's registration caches could not be read.",
  sampled: "Memory that UCX kept registered, from samples; hits, misses and evictions are not known.",
  active: "Memory that UCX kept registered. Each miss costs a registration.",
};

function cachePlots(points) {
  const frame = overTime(points, (point) => point.Time - point.Interval, "Time from the step's start");
  const lines = (title, y, series, estimated) => plot({
    ...frame,
    title,
    y,
    estimated,
    series: Object.entries(series).map(([name, valueOf], index) =>
      ({ name, values: points.map(valueOf), line: "steps", dashed: index > 0 })),
  });
  const perSecond = (field) => (point) => quotient(point[field], point.Interval);

  return columns(
    lines("Registered memory", QUANTITIES.bytes,
      { "All ranks": (point) => point.Bytes, "Fullest rank": (point) => point.MaxBytes }),
    lines("Regions", QUANTITIES.count,
      { "All ranks": (point) => point.Regions, "Fullest rank": (point) => point.MaxRegions }),
    lines("Events per second", QUANTITIES.real, { Misses: perSecond("Misses"), Evictions: perSecond("Evictions") }),
    lines("Hit rate", QUANTITIES.percent, { Hits: (point) => point.HitPct },
      points.some((point) => point.HitsApproximate)));
}

function rcacheSection(job) {
  const [summary] = recordsOf(job.rcache);
  if (!RCACHE_STATES[summary.state]) return null;
  const caches = [...groupBy(recordsOf(job.rcache_time), (point) => `${point.JobID} ${point.Cache}`)];

  return section("rcache", "Registration cache", RCACHE_STATES[summary.state],
    facts([
      ["UCX", summary.ucx],
      ["Cache", caches.length === 1 && caches[0][1][0].Cache],
      ["Peak of one cache", figure("bytes", summary.peak_bytes)],
      ["Peak regions", figure("count", summary.peak_regions)],
      ["Hits", figure("count", summary.hits, summary.hits_approximate)],
      ["Misses", figure("count", summary.misses)],
      ["Evictions", figure("count", summary.evictions)],
    ]),
    caches.length > 0 && switcher("Cache", caches, ([label]) => label, ([, points]) => cachePlots(points)),
    cutHint(job.rcache_time, "intervals", "rcache --by time"));
}

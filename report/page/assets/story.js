// What opens the page about a job: how much was lost, to what, where, and what to try.

// The three parts of the allocation. They are rounded as "mpiacct show" does, to add up to 100.
function allocationShares(job) {
  const useful = Math.round(percentOf(job.useful_time, job.capacity_time));
  const peak = Math.round(percentOf(job.peak_time, job.capacity_time));
  const efficiency = (name, part, all) => `${name} ${formatPercent(percentOf(part, all))}`;
  return [
    { name: "Useful work", percent: useful, color: seriesColor(2),
      remark: `Outside MPI. ${efficiency("ParallelEff", job.useful_time, job.capacity_time)}` },
    { name: "Imbalance", percent: peak - useful, color: seriesColor(1),
      remark: `Waiting for the busiest rank. ${efficiency("LoadBalance", job.useful_time, job.peak_time)}` },
    { name: "Communication", percent: 100 - peak, color: seriesColor(0),
      remark: `Even the busiest rank is in MPI. ${efficiency("CommEff", job.peak_time, job.capacity_time)}` },
  ];
}

function allocationSection(job) {
  if (job.useful_time == null || !job.capacity_time) return null;
  const shares = allocationShares(job);
  return section("allocation", "Allocation",
    `${formatSeconds(job.capacity_time - job.useful_time)} of the ranks' ${formatSeconds(job.capacity_time)} went on waiting and communicating.`,
    html("div", { class: "shares", role: "img", "aria-label": "Shares of the allocation" },
      shares.map(({ percent, color }) => percent > 0 && html("i", { style: { flex: percent, background: color } }))),
    html("dl", { class: "shares-key" }, shares.map(({ name, percent, color, remark }) =>
      html("div", {}, html("dt", {}, swatch(color), name), html("dd", { class: "value" }, `${percent}%`),
        html("dd", { class: "hint" }, remark)))));
}

function findingArticle(finding) {
  const line = (label, ...text) => [html("dt", {}, label), html("dd", {}, text)];
  return html("article", { class: "finding" },
    html("h3", {}, finding.title, " ", finding.cost && html("span", {}, finding.cost)),
    html("dl", {},
      line("Evidence", finding.evidence.join("\n")),
      finding.where && line("Where", html("a", { href: "#sites" }, finding.where)),
      finding.advice[0] && line("Try", finding.advice.join("\n"))));
}

function findingsSection({ findings, verdict }) {
  return section("findings", "Findings", findings.length ? "What the time was lost to, the most costly first." : verdict,
    findings.map(findingArticle));
}

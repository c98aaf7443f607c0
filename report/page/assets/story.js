// What opens a page: how much was lost, to what, where, and what to try.

// The three parts of the allocation, from the efficiencies. They are rounded as "mpiacct show" does,
// to add up to 100.
function allocationShares({ ParallelEff, LoadBalance, CommEff }) {
  const [useful, peak] = [Math.round(ParallelEff), Math.round(CommEff)];
  return [
    { name: "Useful work", percent: useful, color: seriesColor(2),
      remark: `Outside MPI. ParallelEff ${formatPercent(ParallelEff)}` },
    { name: "Imbalance", percent: peak - useful, color: seriesColor(1),
      remark: `Waiting for the busiest rank. LoadBalance ${formatPercent(LoadBalance)}` },
    { name: "Communication", percent: 100 - peak, color: seriesColor(0),
      remark: `Even the busiest rank is in MPI. CommEff ${formatPercent(CommEff)}` },
  ];
}

function allocationSection(efficiencies, explanation) {
  if (efficiencies.ParallelEff == null) return null;
  const shares = allocationShares(efficiencies);
  return section("allocation", "Allocation", explanation,
    html("div", { class: "shares", "aria-hidden": true },
      shares.map(({ percent, color }) => percent > 0 && html("i", { style: { flex: percent, background: color } }))),
    html("dl", { class: "shares-key" }, shares.map(({ name, percent, color, remark }) =>
      html("div", {}, html("dt", {}, swatch(color), name), html("dd", { class: "value" }, `${percent}%`),
        html("dd", { class: "hint" }, remark)))));
}

function findingArticle({ title, cost, evidence, where, advice }) {
  const line = (label, ...text) => [html("dt", {}, label), html("dd", {}, text)];
  return html("article", { class: "finding" },
    html("h3", {}, title, " ", cost && html("span", {}, cost)),
    html("dl", {},
      line("Evidence", evidence.join("\n")),
      where && line("Where", html("a", { href: "#sites" }, where)),
      advice[0] && line("Try", advice.join("\n"))));
}

function findingsSection({ findings, verdict, world_count }) {
  if (!findings.length) return verdict && section("findings", "Findings", verdict);
  const isCostly = findings.some((finding) => finding.cost);
  return section("findings", "Findings", isCostly && ["What the time was lost to, the most costly first.",
    world_count > 1 && " A step's own page adds the lines of the program."],
    findings.map(findingArticle));
}

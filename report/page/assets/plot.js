// Charts of stacked bars and lines over slots of an axis, with values on hover.

const PLOT_HEIGHT = 190;
const PLOT_MARGIN = { left: 72, right: 12, top: 12, bottom: 38 };
const seriesColor = (index) => `var(--series-${index})`;
const TRAFFIC_COLORS = { "Point-to-point": 0, Collective: 1, "One-sided": 3 };

// What an axis measures: how to write a value, and the unit in which steps are round.
const QUANTITIES = {
  count: { format: formatCount, tick: compact, unit: () => 1 },
  real: { format: formatReal, tick: compact, unit: () => 1 },
  factor: { format: formatFactor, unit: () => 1 },
  percent: { format: formatPercent, tick: (percent) => formatReal(percent) + "%", unit: () => 1 },
  bytes: { format: formatBytes, unit: byteUnit },
  rate: { format: formatRate, unit: byteUnit },
  seconds: { format: formatSeconds, unit: (top) => timeUnit(top)[0], tick: secondsTick },
};

function byteUnit(top) {
  return 1024 ** Math.max(0, Math.floor(Math.log2(top) / 10));
}

function secondsTick(seconds, top) {
  const [length, name] = timeUnit(top);
  return seconds ? `${formatReal(seconds / length)} ${name}` : "0";
}

// 1, 2 or 5 times a power of ten.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

// About count round values from 0 until top is reached, each as [value, text].
function linearTicks(quantity, top, count) {
  const unit = quantity.unit(top);
  const round = unit * roundStep(top / unit / count);
  const step = quantity === QUANTITIES.count ? Math.max(1, round) : round;
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, index) =>
    [index * step, (quantity.tick ?? quantity.format)(index * step, top)]);
}

function logTicks(quantity, values, base = 10) {
  const powers = values.filter((value) => value > 0).map(base === 2 ? Math.log2 : Math.log10);
  const least = Math.floor(Math.min(...powers));
  const count = Math.max(Math.ceil(Math.max(...powers)) - least, 1) + 1;
  return Array.from({ length: count }, (_, index) =>
    [base ** (least + index), quantity.format(base ** (least + index))]);
}

// The ticks of an x axis, given room for count of them.
const timeTicks = (end) => (count) => linearTicks(QUANTITIES.seconds, end, count);

const slotTicks = (labels, offset) => (count) => labels
  .map((label, index) => [index + offset, label])
  .filter((_, index) => index % Math.ceil(labels.length / count) === 0);

// Slots for things that stand side by side.
const evenSlots = (titles) => titles.map((title, index) => ({ from: index, to: index + 1, title }));

// Gives each series the bottoms and tops of its marks. Lines are not stacked.
function stackSeries(series, slots) {
  let floor = slots.map(() => 0);
  return series.map((one, index) => {
    const bottoms = floor;
    if (!one.line) floor = floor.map((bottom, slot) => bottom + (one.values[slot] ?? 0));
    return { color: seriesColor(index), ...one, bottoms, tops: one.line ? one.values : floor };
  });
}

function barsMark(series, slots, toX, toY) {
  const path = slots.map((slot, index) => {
    if (!series.values[index]) return "";
    const width = toX(slot.to) - toX(slot.from);
    const gap = width < 6 ? 0 : Math.max(width * 0.08, (width - 72) / 2);
    return `M${toX(slot.from) + gap},${toY(series.bottoms[index])}V${toY(series.tops[index])}` +
      `H${toX(slot.to) - gap}V${toY(series.bottoms[index])}Z`;
  });
  return svg("path", { d: path.join(""), fill: series.color });
}

// Breaks where a value is unknown or the slots have a gap.
function lineMark(series, slots, toX, toY) {
  const drawable = (index) => series.values[index] != null && isFinite(toY(series.values[index]));
  const path = slots.map((slot, index) => {
    if (!drawable(index)) return "";
    const joins = drawable(index - 1) && toX(slot.from) - toX(slots[index - 1].to) < 1;
    const y = toY(series.values[index]);
    if (series.line === "steps") return `${joins ? "L" : "M"}${toX(slot.from)},${y}H${toX(slot.to)}`;
    return `${joins ? "L" : "M"}${toX((slot.from + slot.to) / 2)},${y}h0`;
  });
  return svg("path", { class: series.dashed ? "line dashed" : "line", d: path.join(""), stroke: series.color, "stroke-linecap": "round" });
}

function dotsMark(series, slots, toX, toY) {
  return slots.map((slot, index) => series.values[index] != null && isFinite(toY(series.values[index])) &&
    svg("circle", { cx: toX((slot.from + slot.to) / 2), cy: toY(series.values[index]), r: 3.5, fill: series.color }));
}

function whiskersMark(ranges, slots, toX, toY) {
  const path = ranges.map(([low, high], index) => (low == null || high == null ? ""
    : `M${toX((slots[index].from + slots[index].to) / 2) - 4},${toY(low)}h8m-4,0V${toY(high)}m-4,0h8`));
  return svg("path", { class: "whisker", fill: "none", d: path.join("") });
}

function drawPlot(chart, series, width) {
  const { slots, x, y, height = PLOT_HEIGHT, whiskers = [] } = chart;
  const [left, right] = [PLOT_MARGIN.left, width - PLOT_MARGIN.right];
  const [top, bottom] = [PLOT_MARGIN.top, height - PLOT_MARGIN.bottom];
  const end = largest(slots.map((slot) => slot.to));
  const tops = [...series.flatMap((one) => one.tops), ...whiskers.flat()];
  const ticks = chart.log ? logTicks(y, tops, chart.logBase) : linearTicks(y, largest(tops) || 1, 4);
  const scale = chart.log ? Math.log : Number;
  const [low, high] = [scale(ticks[0][0]), scale(ticks[ticks.length - 1][0])];
  const toX = (value) => left + (right - left) * value / end;
  const toY = (value) => bottom - (bottom - top) * (scale(value) - low) / (high - low);
  const cursor = svg("rect", { class: "cursor", y: top, height: bottom - top, width: 0 });

  function leave() {
    cursor.setAttribute("width", 0);
    hideTooltip();
  }

  function hover(event) {
    const at = (event.clientX - picture.getBoundingClientRect().left - left) / (right - left) * end;
    const index = slots.findIndex((slot) => slot.from <= at && at < slot.to);
    if (index < 0) return leave();
    const slot = slots[index];
    cursor.setAttribute("x", toX(slot.from));
    cursor.setAttribute("width", Math.max(1, toX(slot.to) - toX(slot.from)));
    showTooltip(event.clientX, event.clientY, slot.title, [
      ...series.map((one) => [one.name, estimate(y.format(one.values[index]), chart.estimated), one.color]),
      ...(slot.more ?? []),
    ]);
  }

  const picture = svg("svg", { height, role: "img", "aria-label": chart.title, pointermove: hover, pointerleave: leave },
    ticks.map(([value, text], index) => [
      svg("path", { class: index ? "grid" : "axis", d: `M${left},${Math.round(toY(value)) + 0.5}H${right}` }),
      svg("text", { x: left - 8, y: toY(value) + 4, "text-anchor": "end" }, text),
    ]),
    x.ticks(Math.max(2, (right - left) / 80)).filter(([value]) => value <= end).map(([value, text]) => [
      svg("path", { class: "axis", d: `M${toX(value)},${bottom}v4` }),
      svg("text", { x: toX(value), y: bottom + 16, "text-anchor": "middle" }, text),
    ]),
    svg("text", { class: "title", x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, x.title),
    series.map((one) => (one.line ? lineMark : barsMark)(one, slots, toX, toY)),
    series.map((one) => one.dots && dotsMark(one, slots, toX, toY)),
    whiskersMark(whiskers, slots, toX, toY),
    cursor);
  return picture;
}

// chart: {title, slots: [{from, to, title, more}], series: [{name, values, color, line, dashed, dots}],
// x: {title, ticks}, y: one of QUANTITIES}, and optionally log, logBase (2), height, estimated and whiskers,
// a [low, high] for each slot. line is "steps" or "points", and more has lines for the tooltip.
// A series without any known value is left out, and so is a chart without any series.
function plot(chart) {
  const series = stackSeries(chart.series, chart.slots)
    .filter((one) => one.values.some((value) => (chart.log ? value > 0 : value != null)));
  if (!series.length) return null;
  const area = html("div", { style: { height: `${chart.height ?? PLOT_HEIGHT}px` } });
  whenSized(area, (width) => fill(area, drawPlot(chart, series, width)));
  const legend = chart.series.length > 1 && series.map((one) => html("span", {}, swatch(one.color, one.line), one.name));
  return html("figure", {}, html("figcaption", {}, chart.title, legend), area);
}

// Charts of stacked bars and lines over slots of an axis, which give their values on request.

const PLOT_HEIGHT = 190;
const PLOT_MARGIN = { left: 72, right: 12, top: 12, bottom: 38 };
const CHARACTER_WIDTH = 6.8;
const TICK_SPACING = 80;
const seriesColor = (index) => `var(--series-${index})`;
const TRAFFIC_COLORS = { "Point-to-point": 0, Collective: 1, "One-sided": 3 };

// What an axis measures: how to write a value and a tick, and the unit in which steps are round.
const QUANTITIES = {
  count: { format: formatCountInFull, tick: compact, unit: () => 1 },
  real: { format: formatReal, tick: compact, unit: () => 1 },
  factor: { format: formatFactor, unit: () => 1 },
  percent: { format: formatPercent, tick: (percent) => formatReal(percent) + "%", unit: () => 1 },
  bytes: { format: formatBytesInFull, tick: formatBytes, unit: byteUnit },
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

// The ticks of an x axis, given its width.
const ticksWithin = (width) => Math.max(2, width / TICK_SPACING);
const timeTicks = (end) => (width) => linearTicks(QUANTITIES.seconds, end, ticksWithin(width));

// As many labels as have room, counted from the last, so that the latest period has its own.
const slotTicks = (labels, offset) => (width) => {
  const room = CHARACTER_WIDTH * (largest(labels.map((label) => label.length)) + 2);
  const every = Math.ceil(labels.length * room / width);
  return labels.map((label, index) => [index + offset, label]).filter((_, index) => (labels.length - 1 - index) % every === 0);
};

// Adds the middle of each label. The last is moved inside the picture, and one that it then touches goes.
function spacedTicks(ticks, toX, width) {
  let edge = width;
  return ticks.reverse().flatMap(([value, text], index) => {
    const half = CHARACTER_WIDTH * text.length / 2;
    const middle = index ? toX(value) : Math.min(toX(value), edge - half);
    if (middle + half > edge + 1) return [];
    edge = middle - half - CHARACTER_WIDTH;
    return [[value, text, middle]];
  });
}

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

// Marks a slot and shows its values. Returns a function that gives each new drawing its cursor.
function slotReader(chart, series, frame) {
  const { slots, y } = chart;
  const cursor = svg("rect", { class: "cursor", width: 0 });
  let toX, current = -1;

  function show(index, clientY) {
    const slot = slots[current = index];
    const [from, to] = [toX(slot.from), toX(slot.to)];
    const box = frame.getBoundingClientRect();
    furnish(cursor, { x: from, width: Math.max(1, to - from) }, []);
    showTooltip(frame, box.left + (from + to) / 2, clientY ?? box.top + box.height / 2, slot.title, [
      ...series.map((one) => [one.name, estimate(y.format(one.values[index]), chart.estimated), one.color]),
      ...(slot.more ?? []),
    ]);
  }

  function leave() {
    cursor.setAttribute("width", 0);
    hideTooltip(frame);
  }

  // The nearest slot answers, since one can be far narrower than a finger.
  function point(event) {
    const x = event.clientX - frame.getBoundingClientRect().left;
    const distances = slots.map((slot) => Math.max(toX(slot.from) - x, x - toX(slot.to)));
    show(distances.indexOf(Math.min(...distances)), event.clientY);
  }

  function press(key) {
    const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: slots.length }[key];
    if (next != null) show(Math.max(0, Math.min(slots.length - 1, next)));
    else if (key === "Escape") leave();
    return next != null;
  }

  furnish(frame, answering(`${chart.title}. The left and right arrow keys read its values.`, { point, press, leave }), []);
  return (scale, top, bottom) => {
    toX = scale;
    return furnish(cursor, { y: top, height: bottom - top, width: 0 }, []);
  };
}

function drawPlot(chart, series, width, cursorFor) {
  const { slots, x, y, height = PLOT_HEIGHT, whiskers = [] } = chart;
  const [left, right] = [PLOT_MARGIN.left, width - PLOT_MARGIN.right];
  const [top, bottom] = [PLOT_MARGIN.top, height - PLOT_MARGIN.bottom];
  const end = largest(slots.map((slot) => slot.to));
  const tops = [...series.flatMap((one) => one.tops), ...whiskers.flat()];
  const ticks = chart.log ? logTicks(y, tops, chart.logBase) : linearTicks(y, largest(tops), 4);
  const scale = chart.log ? Math.log : Number;
  const [low, high] = [scale(ticks[0][0]), scale(ticks[ticks.length - 1][0])];
  const toX = (value) => left + (right - left) * value / end;
  const toY = (value) => bottom - (bottom - top) * (scale(value) - low) / (high - low);

  return svg("svg", { viewBox: `0 0 ${width} ${height}` },
    ticks.map(([value, text], index) => [
      svg("path", { class: index ? "grid" : "axis", d: `M${left},${Math.round(toY(value)) + 0.5}H${right}` }),
      svg("text", { x: left - 8, y: toY(value) + 4, "text-anchor": "end" }, text),
    ]),
    spacedTicks(x.ticks(right - left).filter(([value]) => value <= end), toX, width).map(([value, text, middle]) => [
      svg("path", { class: "axis", d: `M${toX(value)},${bottom}v4` }),
      svg("text", { x: middle, y: bottom + 16, "text-anchor": "middle" }, text),
    ]),
    svg("text", { class: "title", x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, x.title),
    series.map((one) => (one.line ? lineMark : barsMark)(one, slots, toX, toY)),
    series.map((one) => one.dots && dotsMark(one, slots, toX, toY)),
    whiskersMark(whiskers, slots, toX, toY),
    cursorFor(toX, top, bottom));
}

// chart: {title, slots: [{from, to, title, more}], series: [{name, values, color, line, dashed, dots}],
// x: {title, ticks}, y: one of QUANTITIES}, and optionally log, logBase (2), height, estimated and whiskers,
// a [low, high] for each slot. line is "steps" or "points", and more has lines for the tooltip.
// A series without any known value is left out, and so is a chart with nothing above zero.
function plot(chart) {
  const series = stackSeries(chart.series, chart.slots)
    .filter((one) => one.values.some((value) => (chart.log ? value > 0 : value != null)));
  if (!series.some((one) => one.values.some((value) => value > 0))) return null;
  const frame = html("div", { class: "plot", style: { height: `${chart.height ?? PLOT_HEIGHT}px` } });
  const cursorFor = slotReader(chart, series, frame);
  whenSized(frame, (width) => fill(frame, drawPlot(chart, series, width, cursorFor)));
  const legend = chart.series.length > 1 && series.map((one) => html("span", {}, swatch(one.color, one.line), one.name));
  return html("figure", {}, html("figcaption", {}, chart.title, legend), frame);
}

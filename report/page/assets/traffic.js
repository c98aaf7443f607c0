// The section with the heat map and its controls.

const TOP_PAIRS = 10;
const LONGEST_TICK = 12;

function rankAxis(world) {
  const nodeOf = nodeFinder(world);
  const runs = world.nodes.flatMap(([, list]) => rankRuns(list));
  return {
    noun: "rank",
    tick: String,
    tickWidth: CHARACTER_WIDTH * String(world.size - 1).length,
    label: span,
    indexOf: (rank) => rank,
    name(first, last) {
      if (first < last) return `ranks ${span(first, last)}`;
      return nodeOf(first) ? `rank ${first} (${nodeOf(first)})` : `rank ${first}`;
    },
    runs: world.nodes.length > 1 && runs.length === world.nodes.length ? runs.filter((run) => run[2] === 1) : [],
  };
}

function nodeAxis(world) {
  const names = world.nodes.map(([name]) => name);
  const tick = (index) => (names[index].length > LONGEST_TICK ? "…" + names[index].slice(1 - LONGEST_TICK) : names[index]);
  const label = (first, last) => (first < last ? `${names[first]} … ${names[last]}` : names[first]);
  const tickWidth = CHARACTER_WIDTH * largest(names.map((_, index) => tick(index).length));
  return { noun: "node", tick, tickWidth, label, name: label, indexOf: (name) => names.indexOf(name), runs: [] };
}

// Single pairs in view, as "mpiacct peers" has them. Of a matrix in blocks, only the heaviest are known.
function pairsIn({ view, axis, measure }) {
  const fine = ungrouped(view);
  if (view.matrix.block === 1)
    return [...cellsIn(fine).values()].map((cell) => ({ ...cell, from: fine.top + cell.row, to: fine.left + cell.column }));
  const isInView = (index, start) => index != null && index >= start * view.unit && index < (start + view.across) * view.unit;
  return measure !== MEASURES[0] ? [] : recordsOf(view.matrix.top)
    .map((pair) => ({ from: axis.indexOf(pair.Src), to: axis.indexOf(pair.Dst), bytes: pair.Bytes, messages: pair.Msgs }))
    .filter((pair) => isInView(pair.from, view.top) && isInView(pair.to, view.left));
}

function topTable(shown) {
  const { view, cells, axis } = shown;
  const measure = shown.measure === HEAVIEST_PAIR ? MEASURES[0] : shown.measure;
  const top = (records) => records.sort(recordOrder(measure, true)).slice(0, TOP_PAIRS);
  const block = (nth) => axis.label(...cellBounds(view, nth));
  const single = (index) => axis.label(index, index);
  const pairs = top(pairsIn({ view, axis, measure })).map((pair) => ({ ...pair, from: single(pair.from), to: single(pair.to) }));
  const records = pairs.length ? pairs
    : top([...cells.values()]).map((cell) => ({ ...cell, from: block(view.top + cell.row), to: block(view.left + cell.column) }));
  return table(records, [
    { field: "from", heading: "From", type: "text" },
    { field: "to", heading: "To", type: "text" },
    ...[MEASURES[0], measure === MEASURES[0] ? MEASURES[1] : measure]
      .map((one) => ({ ...one, heading: one.title, bar: one === measure })),
  ], { caption: `Top ${pairs.length ? "pairs" : "cells"} in view`, sortBy: measure.field });
}

function windowHint({ view, axis, measure, outstanding }) {
  const { unplaced, block } = view.matrix;
  const cell = `${view.unit} × ${view.unit} ${axis.noun}s`;
  return hint([
    view.unit > 1 && (measure === HEAVIEST_PAIR ? `Each cell of ${cell} has the colour of its heaviest pair.` : `Each cell sums ${cell}.`),
    outstanding.length > 0 && `A ring marks ${RING_FACTOR} times the typical cell, or more.`,
    canZoom(view) && `The map zooms in, down to ${block > 1 ? "blocks of " + block : "single"} ${axis.noun}s.`,
    visibleNodes(view, axis).length > 0 && "Traffic in a dashed square stays within a node.",
    unplaced !== 0 && `Not shown: ${formatBytes(unplaced)} to peers that are not known.`,
  ].filter(Boolean).join(" "));
}

function worldTraffic(world) {
  const axes = [rankAxis(world), nodeAxis(world)]
    .filter((axis) => world.matrices.some((matrix) => matrix.by === axis.noun));
  const traffics = [...groupBy(world.matrices, (matrix) => matrix.title).keys()];
  const chosen = { axis: axes[0], traffic: traffics[0], measure: MEASURES[0], byPair: true };
  const map = heatmap(zoom, unzoom);
  const side = html("div", { class: "stack pairs" });
  const pairOrSum = choice("A cell's colour", [HEAVIEST_PAIR.title, "Sum"], (index) => choose({ byPair: index === 0 }));
  const closer = html("button", { type: "button", click: map.zoomAtFocus }, "Zoom in");
  const back = html("button", { type: "button", click: unzoom }, "Zoom out");
  let views;

  // In a sum over many ranks, one heavy pair is lost among the neighbours' traffic.
  function draw() {
    const [view] = views;
    pairOrSum.hidden = view.unit === 1 || chosen.measure !== MEASURES[0] || !pairBytesOf(view.matrix);
    const measure = chosen.byPair && !pairOrSum.hidden ? HEAVIEST_PAIR : chosen.measure;
    const shown = { view, cells: cellsIn(view), axis: chosen.axis, measure };
    shown.outstanding = outstandingCells(shown);
    map.show(shown);
    fill(side, topTable(shown), windowHint(shown));
    closer.hidden = !canZoom(view);
    back.hidden = views.length === 1;
  }

  function choose(change) {
    Object.assign(chosen, change);
    if (!views || change.axis || change.traffic)
      views = [wholeWindow(world.matrices.find((matrix) =>
        matrix.by === chosen.axis.noun && matrix.title === chosen.traffic))];
    draw();
  }

  function zoom(row, column) {
    if (!canZoom(views[0])) return;
    views.unshift(zoomedWindow(views[0], row, column));
    draw();
  }

  function unzoom() {
    if (views.length > 1) views.shift();
    draw();
  }

  choose({});
  return [
    controls(
      traffics.length > 1 ? choice("Traffic", traffics, (index) => choose({ traffic: traffics[index] }))
        : html("h3", {}, traffics[0]),
      choice("Between", axes.map((axis) => `By ${axis.noun}`), (index) => choose({ axis: axes[index] })),
      choice("Colour", MEASURES.map((one) => one.title), (index) => choose({ measure: MEASURES[index] })),
      pairOrSum, closer, back),
    html("div", { class: "columns beside" }, map.element, side),
  ];
}

function trafficSection(job) {
  const maps = runSwitcher(job, (world) => world.matrices.length, worldTraffic,
    { lack: "without recorded traffic between pairs of ranks", command: "peers" });
  return maps && section("traffic", "Traffic", "Who sent how much to whom.", maps);
}

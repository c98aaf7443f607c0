// The section with the heat map and its controls.

const TOP_PAIRS = 10;
const LONGEST_TICK = 12;
const CHARACTER_WIDTH = 6.6;

function rankAxis(world) {
  const nodeOf = nodeFinder(world);
  const runs = world.nodes.flatMap(([, list]) => rankRuns(list));
  return {
    noun: "rank",
    tick: String,
    tickWidth: CHARACTER_WIDTH * String(world.size - 1).length,
    label: span,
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
  return { noun: "node", tick, tickWidth, label, name: label, runs: [] };
}

function heaviestPairs({ view, cells, axis, measure }) {
  const label = (nth) => axis.label(...cellBounds(view, nth));
  const pairs = [...cells.values()]
    .sort(recordOrder(measure, true))
    .slice(0, TOP_PAIRS)
    .map((cell) => ({ ...cell, from: label(view.top + cell.row), to: label(view.left + cell.column) }));
  return table(pairs, [
    { field: "from", heading: "From", type: "text" },
    { field: "to", heading: "To", type: "text" },
    ...[MEASURES[0], measure === MEASURES[0] ? MEASURES[1] : measure]
      .map((one) => ({ ...one, heading: one.title, bar: one === measure })),
  ], { caption: "Top cells in view", sortBy: measure.field });
}

function windowHint({ view, axis }) {
  const { unplaced, block } = view.matrix;
  return hint([
    view.unit > 1 && `Each cell sums ${view.unit} × ${view.unit} ${axis.noun}s.`,
    canZoom(view) && `Click to zoom in, down to ${block > 1 ? "blocks of " + block : "single"} ${axis.noun}s.`,
    visibleNodes(view, axis).length > 0 && "Traffic in a dashed square stays within a node.",
    unplaced !== 0 && `Not shown: ${formatBytes(unplaced)} to peers that are not known.`,
  ].filter(Boolean).join(" "));
}

function worldTraffic(world) {
  const axes = [rankAxis(world), nodeAxis(world)]
    .filter((axis) => world.matrices.some((matrix) => matrix.by === axis.noun));
  const traffics = [...groupBy(world.matrices, (matrix) => matrix.title).keys()];
  const chosen = { axis: axes[0], traffic: traffics[0], measure: MEASURES[0] };
  const [map, showMap] = heatmap(zoom, unzoom);
  const side = html("div", { class: "stack pairs" });
  const back = html("button", { type: "button", click: unzoom }, "Zoom out");
  let views;

  function draw() {
    const shown = { ...chosen, view: views[0], cells: cellsIn(views[0]) };
    showMap(shown);
    fill(side, heaviestPairs(shown), windowHint(shown));
    back.hidden = views.length === 1;
  }

  function choose(change) {
    Object.assign(chosen, change);
    if (!change.measure)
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
      back),
    columns(map, side),
  ];
}

const worldLabel = (world) => [world.label, world.app].filter(Boolean).join(" ");

function trafficSection(job) {
  const worlds = job.worlds.filter((world) => world.matrices.length);
  return worlds.length > 0 && section("traffic", "Traffic", "Who sent how much to whom.",
    switcher("MPI run", worlds, worldLabel, worldTraffic));
}

// The heat map: cells on a canvas, under axes and a colour scale in SVG.

// Viridis, whose lightness rises steadily for every kind of colour vision.
const VIRIDIS = [[68, 1, 84], [71, 44, 122], [59, 81, 139], [44, 113, 142], [33, 144, 141],
  [39, 173, 129], [92, 200, 99], [170, 220, 50], [253, 231, 37]];
const UNKNOWN_COLOR = "#888";
const LARGEST_MAP = 520;
const MOST_OUTLINES = 32;
const MOST_RINGS = 10;
const RING_FACTOR = 5;
const SCALE_HEIGHT = 38;
const MEASURES = [
  { title: "Bytes", field: "bytes", type: "bytes" },
  { title: "Messages", field: "messages", type: "count" },
  { title: "Mean size", field: "mean", type: "bytes" },
];
const HEAVIEST_PAIR = { title: "Heaviest pair", field: "pair", type: "bytes" };

// More traffic is further from the background: darker on a light page, lighter on a dark one.
function heatColor(level) {
  const at = (isDark() ? 0.12 + 0.88 * level : 1 - level) * (VIRIDIS.length - 1);
  const below = Math.min(Math.floor(at), VIRIDIS.length - 2);
  const mixed = VIRIDIS[below].map((part, index) => part + (VIRIDIS[below + 1][index] - part) * (at - below));
  return `rgb(${mixed.map(Math.round)})`;
}

// Logarithmic, over at least a factor of ten, so that small differences stay small.
function heatScale(values) {
  const most = largest(values) || 1;
  const least = values.reduce((low, value) => (value > 0 ? Math.min(low, value) : low), most / 10);
  return {
    colorOf: (value) => (value == null ? UNKNOWN_COLOR
      : heatColor(Math.max(0, Math.log(value / least) / Math.log(most / least)))),
    valueAt: (level) => least * (most / least) ** level,
  };
}

function colorScale(scale, measure, { left, top, size }) {
  const STEPS = 64, HEIGHT = 10;
  const y = top + size + 10;
  const label = (level, anchor, text) => svg("text", { x: left + size * level, y: y + HEIGHT + 14, "text-anchor": anchor }, text);
  const valueAt = (level) => FORMATS[measure.type](scale.valueAt(level));
  return [
    Array.from({ length: STEPS }, (_, step) => svg("rect", {
      x: left + size * step / STEPS, y, width: size * Math.min(1.5, STEPS - step) / STEPS, height: HEIGHT,
      fill: heatColor(step / (STEPS - 1)),
    })),
    label(0, "start", valueAt(0)), label(0.5, "middle", "log scale"), label(1, "end", valueAt(1)),
  ];
}

function heatAxes(view, axis, { left, top, size }) {
  const cell = size / view.across;
  const ticks = (start, room) => {
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(room / cell)));
    return Array.from({ length: view.across }, (_, index) => index)
      .filter((index) => (start + index) % step === 0)
      .map((index) => [(index + 0.5) * cell, axis.tick((start + index) * view.unit)]);
  };
  const middle = { class: "title", "text-anchor": "middle" };
  return [
    ticks(view.left, axis.tickWidth + 12).map(([at, text]) => [
      svg("path", { class: "axis", d: `M${left + at},${top}v-4` }),
      svg("text", { x: left + Math.min(at, size - CHARACTER_WIDTH * text.length / 2), y: top - 8, "text-anchor": "middle" }, text),
    ]),
    ticks(view.top, 28).map(([at, text]) => [
      svg("path", { class: "axis", d: `M${left},${top + at}h-4` }),
      svg("text", { x: left - 8, y: top + at + 4, "text-anchor": "end" }, text),
    ]),
    svg("text", { ...middle, x: left + size / 2, y: 11 }, `To ${axis.noun}`),
    svg("text", { ...middle, transform: `translate(11 ${top + size / 2}) rotate(-90)` }, `From ${axis.noun}`),
  ];
}

const visibleNodes = (view, axis) =>
  axis.runs.filter(([first, last]) => (last + 1 - first) * MOST_OUTLINES >= view.across * view.unit);

// Outlines the traffic that stays within a node, where nodes are large enough to see.
function nodeOutlines(view, axis, { left, top, size }) {
  const pixels = size / view.across / view.unit;
  const clipped = (rank, start) => Math.max(0, Math.min(size, (rank - start * view.unit) * pixels));
  return visibleNodes(view, axis).map(([first, last]) => {
    const [x, y] = [clipped(first, view.left), clipped(first, view.top)];
    const [width, height] = [clipped(last + 1, view.left) - x, clipped(last + 1, view.top) - y];
    return svg("rect", { class: "node", x: left + x, y: top + y, width, height });
  });
}

// The cells far above the typical one, where cells are too small to catch the eye.
function outstandingCells({ view, cells, measure }) {
  if (view.across <= MOST_OUTLINES || (view.unit > 1 && measure !== HEAVIEST_PAIR)) return [];
  const ordered = [...cells.values()].sort(recordOrder(measure, true));
  const typical = ordered[ordered.length >> 1]?.[measure.field];
  const heavy = ordered.filter((cell) => typical && cell[measure.field] >= RING_FACTOR * typical);
  return heavy.length <= MOST_RINGS ? heavy : [];
}

function rings({ view, outstanding }, { left, top, size }) {
  const middle = (index) => (index + 0.5) * size / view.across;
  return outstanding.map((cell) => svg("circle", { class: "ring", cx: left + middle(cell.column), cy: top + middle(cell.row), r: 11 }));
}

// The canvas is placed in shares of the figure, so that it scales with the axes on paper.
function paintCells(canvas, view, cells, colorOf, { left, top, size, width, height }) {
  const PAPER_RESOLUTION = 3;
  const share = (part, all) => `${100 * part / all}%`;
  canvas.width = canvas.height = Math.round(size * (isOnPaper ? PAPER_RESOLUTION : devicePixelRatio));
  Object.assign(canvas.style, { left: share(left, width), top: share(top, height), width: share(size, width), height: share(size, height) });
  const context = canvas.getContext("2d");
  const edge = (index) => Math.round(index * canvas.width / view.across);
  const gap = size / view.across >= 12 ? 1 : 0;
  for (const cell of cells.values()) {
    const [x, y] = [edge(cell.column), edge(cell.row)];
    context.fillStyle = colorOf(cell);
    context.fillRect(x, y, edge(cell.column + 1) - x - gap, edge(cell.row + 1) - y - gap);
  }
}

// axis: {noun, tick(index), tickWidth, name(first, last), runs}. zoom(row, column) is called on a
// click or Enter, and unzoom() on Escape. show() takes {view, cells, outstanding, axis, measure}.
function heatmap(zoom, unzoom) {
  const PAPER_SHARE = 0.55;
  const canvas = html("canvas", {
    ...answering("Heat map. Arrow keys move, Enter zooms in and Escape out.", { point, press, leave }),
    // A tap only shows a cell's values; a button zooms in on it.
    click: () => isTouched || zoom(...focus),
  });
  const overlay = svg("svg");
  const marker = svg("rect", { class: "focus" });
  const element = html("figure", { class: "heatmap" }, canvas, overlay);
  const redraw = whenSized(element, draw, PAPER_SHARE * PAPER_WIDTH);
  let shown, box, focus, isTouched;

  function draw(width) {
    const { view, cells, axis, measure } = shown;
    const scale = heatScale([...cells.values()].map((cell) => cell[measure.field]));
    const [left, top] = [32 + axis.tickWidth, 40];
    const size = Math.min(LARGEST_MAP, Math.max(240, 96 * view.across), width - left - 2);
    box = { left, top, size, width, height: top + size + SCALE_HEIGHT };
    paintCells(canvas, view, cells, (cell) => scale.colorOf(cell[measure.field]), box);
    canvas.style.cursor = canZoom(view) ? "zoom-in" : "crosshair";
    overlay.setAttribute("viewBox", `0 0 ${width} ${box.height}`);
    fill(overlay, heatAxes(view, axis, box), nodeOutlines(view, axis, box), rings(shown, box), colorScale(scale, measure, box), marker);
    leave();
  }

  function focusOn(row, column) {
    const { view, cells, axis } = shown;
    const width = box.size / view.across;
    focus = [row, column] = [row, column].map((index) => Math.max(0, Math.min(view.across - 1, index)));
    furnish(marker, { x: box.left + column * width, y: box.top + row * width, width, height: width }, []);

    const cell = cells.get(row * view.across + column);
    const corner = canvas.getBoundingClientRect();
    const name = (nth) => axis.name(...cellBounds(view, nth));
    showTooltip(canvas, corner.left + (column + 0.8) * width, corner.top + (row + 0.8) * width,
      `From ${name(view.top + row)} to ${name(view.left + column)}`,
      cell ? [["Bytes", formatBytesInFull(cell.bytes)], ["Messages", formatCountInFull(cell.messages)],
        ["Mean size", formatBytes(cell.mean)],
        view.unit > 1 && cell.pair != null && [HEAVIEST_PAIR.title, formatBytesInFull(cell.pair)]] : [["Nothing recorded", ""]]);
  }

  function point(event) {
    const corner = canvas.getBoundingClientRect();
    const index = (offset) => Math.floor(offset / box.size * shown.view.across);
    isTouched = event.pointerType === "touch";
    focusOn(index(event.clientY - corner.top), index(event.clientX - corner.left));
  }

  function press(key) {
    const move = ARROWS[key];
    if (move) focusOn(focus[0] + move[0], focus[1] + move[1]);
    else if (key === "Enter") zoom(...focus);
    else if (key === "Escape") unzoom();
    else return false;
    return true;
  }

  function leave() {
    marker.setAttribute("width", 0);
    hideTooltip(canvas);
  }

  // The keys and the button start from a cell that stands out, or that is nearly alone.
  function show(next) {
    const [first] = next.cells.size > MOST_RINGS ? next.outstanding : next.cells.values();
    if (next.view !== shown?.view) focus = first ? [first.row, first.column] : [0, 0];
    shown = next;
    redraw();
  }

  return { element, show, zoomAtFocus: () => zoom(...focus) };
}

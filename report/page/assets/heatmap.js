// The heat map: cells on a canvas, under axes and a colour scale in SVG.

// Viridis, whose lightness rises steadily for every kind of colour vision.
const VIRIDIS = [[68, 1, 84], [71, 44, 122], [59, 81, 139], [44, 113, 142], [33, 144, 141],
  [39, 173, 129], [92, 200, 99], [170, 220, 50], [253, 231, 37]];
const UNKNOWN_COLOR = "#888";
const LARGEST_MAP = 520;
const MOST_OUTLINES = 32;
const MEASURES = [
  { title: "Bytes", field: "bytes", type: "bytes" },
  { title: "Messages", field: "messages", type: "count" },
  { title: "Mean size", field: "mean", type: "bytes" },
];

// More traffic is further from the background: darker on a light page, lighter on a dark one.
function heatColor(level) {
  const dark = document.documentElement.dataset.theme === "dark";
  const at = (dark ? 0.12 + 0.88 * level : 1 - level) * (VIRIDIS.length - 1);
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
  const STEPS = 64, WIDTH = 12;
  const x = left + size + 14;
  return [
    Array.from({ length: STEPS }, (_, step) => svg("rect", {
      x, y: top + size * step / STEPS, width: WIDTH, height: size / STEPS + 0.5,
      fill: heatColor(1 - step / (STEPS - 1)),
    })),
    [0, 0.25, 0.5, 0.75, 1].map((level) => svg("text", { x: x + WIDTH + 6, y: top + (size - 8) * (1 - level) + 8 },
      FORMATS[measure.type](scale.valueAt(level)))),
    svg("text", { x, y: top - 8 }, "log scale"),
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
      svg("text", { x: left + at, y: top - 8, "text-anchor": "middle" }, text),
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

function paintCells(canvas, view, cells, colorOf, { left, top, size }) {
  canvas.width = canvas.height = Math.round(size * devicePixelRatio);
  Object.assign(canvas.style, { left: left + "px", top: top + "px", width: size + "px", height: size + "px" });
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
// click or Enter, and unzoom() on Escape. Returns the element and a function that shows a window.
function heatmap(zoom, unzoom) {
  const canvas = html("canvas", {
    tabindex: 0, role: "img", "aria-label": "Heat map. Arrow keys move, Enter zooms in and Escape out.",
    pointermove: point, pointerleave: leave, blur: leave, keydown: press,
    click(event) {
      point(event);
      zoom(...focus);
    },
  });
  const overlay = svg("svg");
  const marker = svg("rect", { class: "focus" });
  const element = html("figure", { class: "heatmap" }, canvas, overlay);
  let shown, box, focus = [0, 0];

  function draw() {
    if (!element.clientWidth) return;
    const { view, cells, axis, measure } = shown;
    const scale = heatScale([...cells.values()].map((cell) => cell[measure.field]));
    const left = 32 + axis.tickWidth;
    box = { left, top: 40, size: Math.min(LARGEST_MAP, 96 * view.across, element.clientWidth - left - 92) };
    paintCells(canvas, view, cells, (cell) => scale.colorOf(cell[measure.field]), box);
    canvas.style.cursor = canZoom(view) ? "zoom-in" : "crosshair";
    overlay.setAttribute("height", box.top + box.size + 2);
    fill(overlay, heatAxes(view, axis, box), nodeOutlines(view, axis, box), colorScale(scale, measure, box), marker);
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
    showTooltip(corner.left + (column + 0.8) * width, corner.top + (row + 0.8) * width,
      `From ${name(view.top + row)} to ${name(view.left + column)}`,
      cell ? [["Bytes", formatBytesInFull(cell.bytes)], ["Messages", formatCount(cell.messages)],
        ["Mean size", formatBytes(cell.mean)]] : [["Nothing recorded", ""]]);
  }

  function point(event) {
    const corner = canvas.getBoundingClientRect();
    const index = (offset) => Math.floor(offset / box.size * shown.view.across);
    focusOn(index(event.clientY - corner.top), index(event.clientX - corner.left));
  }

  function press(event) {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (move) focusOn(focus[0] + move[0], focus[1] + move[1]);
    else if (event.key === "Enter") zoom(...focus);
    else if (event.key === "Escape") unzoom();
    else return;
    event.preventDefault();
  }

  function leave() {
    marker.setAttribute("width", 0);
    hideTooltip();
  }

  whenSized(element, draw);
  document.addEventListener("theme", draw);
  return [element, (next) => {
    shown = next;
    draw();
  }];
}

// Values on request: under the pointer, at a touch, and by the keys.

const tooltip = document.getElementById("tooltip");
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
let tooltipOwner;

// Each line is [name, value, optional colour].
function showTooltip(owner, x, y, title, lines) {
  const GAP = 14;
  tooltipOwner = owner;
  fill(tooltip, html("h3", {}, title), lines.filter(Boolean).map(([name, value, color]) =>
    html("p", {}, html("span", {}, color && swatch(color), name), html("span", {}, value))));
  tooltip.hidden = false;
  tooltip.style.left = "0";
  const beside = (at, size, room) =>
    Math.max(0, Math.min(room - size, at + GAP + size < room ? at + GAP : at - GAP - size));
  const page = document.documentElement;
  tooltip.style.top = beside(y, tooltip.offsetHeight, page.clientHeight) + "px";
  tooltip.style.left = beside(x, tooltip.offsetWidth, page.clientWidth) + "px";
}

// A tap on one chart shows its values before another loses the focus, so each hides only its own.
function hideTooltip(owner = tooltipOwner) {
  if (owner === tooltipOwner) tooltip.hidden = true;
}

// The attributes with which a chart answers. point(event) shows the values at a pointer;
// press(key) handles a key, and returns whether it was one of the chart's; leave() ends the showing.
function answering(label, { point, press, leave }) {
  return {
    tabindex: 0,
    role: "img",
    "aria-label": label,
    pointermove: point,
    pointerdown: point,
    // A finger leaves as soon as it is lifted, and only then can its values be read.
    pointerleave: (event) => event.pointerType === "touch" || leave(),
    blur: leave,
    keydown(event) {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && press(event.key)) event.preventDefault();
    },
  };
}

// A finger cannot hover, so a tap shows an element's title.
function followPointers() {
  addEventListener("scroll", () => hideTooltip());
  addEventListener("pointerdown", () => hideTooltip(), { capture: true });
  addEventListener("pointerup", (event) => {
    const title = event.pointerType === "touch" && event.target.closest("[title]")?.title;
    if (title) showTooltip(event.target, event.clientX, event.clientY, title, []);
  });
}

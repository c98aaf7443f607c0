// The screen and the paper: the theme, and the width at which charts are drawn.

// In CSS pixels, between the margins of an A4 sheet. On other paper the drawing is scaled.
const PAPER_WIDTH = 700;
let isOnPaper = false;

const isDark = () => !isOnPaper && document.documentElement.dataset.theme === "dark";

// Calls draw(width) once the element has a width, and again when that or the medium changes.
function whenSized(element, draw, paperWidth = PAPER_WIDTH) {
  let drawnWidth = 0;
  const redraw = () => element.clientWidth && draw(drawnWidth = isOnPaper ? paperWidth : element.clientWidth);
  element.classList.add("sized");
  element.addEventListener("redraw", redraw);
  // Drawing changes the height, which is not allowed while sizes are being reported.
  new ResizeObserver(() => element.clientWidth !== drawnWidth && setTimeout(redraw)).observe(element);
  return redraw;
}

function redrawCharts() {
  for (const element of document.querySelectorAll(".sized")) element.dispatchEvent(new Event("redraw"));
}

function followTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const setDark = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light" : "Dark";
    redrawCharts();
  };
  button.addEventListener("click", () => setDark(!isDark()));
  system.addEventListener("change", () => setDark(system.matches));
  setDark(system.matches);
}

// A browser runs no script once it has laid out the sheets, so the charts are drawn for them before.
function followPrinter() {
  const setPaper = (paper) => {
    isOnPaper = paper;
    redrawCharts();
  };
  addEventListener("beforeprint", () => setPaper(true));
  addEventListener("afterprint", () => setPaper(false));
  matchMedia("print").addEventListener("change", (event) => setPaper(event.matches));
}

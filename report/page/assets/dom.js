// Building blocks. Text only ever becomes a text node or an attribute's value, never markup.

const SVG_NAMESPACE = document.getElementById("logo").namespaceURI;

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// Replaces the element's content. Children may be nested arrays; null, false and "" are left out.
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);

const hint = (...text) => html("p", { class: "hint" }, text);
const note = (...text) => html("p", { class: "note" }, text);
const columns = (...parts) => html("div", { class: "columns" }, parts);
const stack = (...parts) => html("div", { class: "stack" }, parts);
const controls = (...parts) => html("div", { class: "controls" }, parts);
const swatch = (color, thin) => html("i", { class: thin ? "swatch thin" : "swatch", style: { background: color } });

// A rounded figure, which a pointer or a finger reads in full.
function figure(type, value, isEstimate) {
  const text = estimate(FORMATS[type](value), isEstimate);
  return value == null ? text : html("span", { title: estimate(IN_FULL[type](value), isEstimate) }, text);
}

function section(id, title, explanation, ...content) {
  return html("section", { id }, html("h2", {}, title), hint(explanation), content);
}

// Pairs of a name and a value; those without a value are left out.
function facts(pairs) {
  const known = pairs.filter(([, value]) => value && value !== UNKNOWN);
  return html("dl", { class: "facts" },
    known.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

// Triples of a name, a value and a remark.
function tiles(triples) {
  return html("dl", { class: "tiles" }, triples.filter(Boolean).map(([name, value, remark]) =>
    html("div", { class: "tile" }, html("dt", {}, name), html("dd", { class: "value" }, value),
      html("dd", { class: "hint" }, remark))));
}

// A row of buttons, or a menu for many, of which one is chosen; nothing where there is no choice.
function choice(title, labels, choose, chosen = 0) {
  const MOST_BUTTONS = 7;
  if (labels.length > MOST_BUTTONS)
    return html("select", { "aria-label": title, change: (event) => choose(event.target.selectedIndex) },
      labels.map((label, index) => html("option", { selected: index === chosen ? "" : null }, label)));

  const buttons = labels.map((label, index) => html("button", {
    type: "button",
    "aria-pressed": index === chosen,
    click() {
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", other === index));
      choose(index);
    },
  }, label));
  return labels.length > 1 && html("div", { class: "choice", role: "group", "aria-label": title }, buttons);
}

// Shows what draw makes of one of the items, with buttons for the others.
function switcher(title, items, labelOf, draw, first = items[0]) {
  const shown = stack(draw(first));
  const buttons = choice(title, items.map(labelOf), (index) => fill(shown, draw(items[index])), items.indexOf(first));
  return [buttons && controls(buttons), shown];
}

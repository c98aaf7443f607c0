// Sortable tables, whose rows may open.

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const LONG_TEXT = 20;
const textOrder = new Intl.Collator("en", { numeric: true }).compare;

// Makes columns of {Field: "Heading"} or {Field: {heading, bar, optional, type, alarm}}. Types, help and
// marks of estimates are those of the command's own table. An optional one needs a figure to show,
// and alarm(record) says whether a cell is to catch the eye.
function columnsOf(data, wanted) {
  return Object.entries(wanted).map(([field, extra]) => ({
    field,
    ...data.fields?.[field],
    ...(typeof extra === "string" ? { heading: extra } : extra),
  }));
}

const optional = (heading) => ({ heading, optional: true });

function cellText(column, record) {
  return estimate(FORMATS[column.type](record[column.field]), record[column.estimated]);
}

// Unknown values come last in both directions.
function recordOrder(column, descending) {
  return ({ [column.field]: left }, { [column.field]: right }) => {
    if (left == null || right == null) return (left == null) - (right == null);
    const order = column.type === "text" ? textOrder(left, right) : left - right;
    return descending ? -order : order;
  };
}

function tableCell(column, record, content) {
  const value = record[column.field];
  const classes = column.type === "text" ? ["text", value?.length > LONG_TEXT && "long"] : [value ? column.bar && "bar" : "zero"];
  return html("td", {
    class: [...classes, column.alarm?.(record) && "alarm"].filter(Boolean).join(" "),
    title: value && IN_FULL[column.type] ? estimate(IN_FULL[column.type](value), record[column.estimated]) : null,
    style: column.bar ? { "--share": `${percentOf(value, column.most) ?? 0}%` } : {},
  }, content);
}

function tableRow(shown, record, open) {
  const contents = shown.map((column) => cellText(column, record));
  const opener = open && html("button", { type: "button", "aria-expanded": false }, contents[0]);
  const row = html("tr", {}, shown.map((column, index) =>
    tableCell(column, record, (index === 0 && opener) || contents[index])));
  const view = { row, detail: null };
  if (!open) return view;

  row.className = "opens";
  row.addEventListener("click", () => {
    view.detail?.remove();
    view.detail = view.detail ? null
      : html("tr", { class: "detail" }, html("td", { colspan: shown.length }, html("div", {}, open(record))));
    if (view.detail) row.after(view.detail);
    opener.setAttribute("aria-expanded", Boolean(view.detail));
  });
  return view;
}

// Says so if the page holds only some of a query's rows.
const cutNote = (held, total, noun, command) => total > held &&
  html("p", { class: "hint cut" }, `This page holds ${whole(held)} of ${whole(total)} ${noun}; “mpiacct ${command}” has all.`);
const cutHint = (data, noun, command) => cutNote(data.rows.length, data.total, noun, command);

// Options: caption; sortBy, a field whose largest come first; open(record), a row's detail.
function table(records, allColumns, { caption, sortBy, open } = {}) {
  const shown = allColumns
    .filter((column) => !column.optional || records.some((record) => record[column.field]))
    .map((column) => ({
      ...column,
      most: column.type === "percent" ? 100 : largest(records.map((record) => record[column.field])),
    }));
  const ordered = [...records];
  const views = new Map();
  let limit = FIRST_ROWS;

  const body = html("tbody");
  const count = html("span", { class: "hint" });
  const search = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", input: draw });
  const more = html("button", { type: "button", click: showMore }, "Show more");
  const headings = shown.map((column, index) =>
    html("th", { class: column.type === "text" ? "text" : null, title: column.help, click: () => turn(index) },
      html("button", { type: "button" }, column.heading)));

  function matches(record) {
    return shown.some((column) => column.type === "text" &&
      cellText(column, record).toLowerCase().includes(search.value.toLowerCase()));
  }

  function draw() {
    const found = search.value ? ordered.filter(matches) : ordered;
    fill(body, found.slice(0, limit).map((record) => {
      if (!views.has(record)) views.set(record, tableRow(shown, record, open));
      return [views.get(record).row, views.get(record).detail];
    }));
    more.hidden = found.length <= limit;
    count.textContent = `${whole(Math.min(limit, found.length))} of ${whole(records.length)}`;
  }

  function showMore() {
    limit += MORE_ROWS;
    draw();
  }

  function turn(index) {
    const before = headings[index].getAttribute("aria-sort");
    sort(index, before ? before === "ascending" : shown[index].type !== "text");
  }

  function sort(index, descending) {
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    ordered.sort(recordOrder(shown[index], descending));
    draw();
  }

  const first = shown.findIndex((column) => column.field === sortBy);
  if (first < 0) draw();
  else sort(first, true);
  return html("div", { class: "table" },
    html("div", { class: open ? "scroller opening" : "scroller" }, html("table", {}, caption && html("caption", {}, caption),
      html("thead", {}, html("tr", {}, headings)), body)),
    records.length > FIRST_ROWS && controls(search, more, count));
}

// A table of all the rows that the page holds of a query, and a note if those are not all.
// Beside the options of table(), it takes the noun and the command of cutHint.
function dataTable(data, wanted, { noun, command, ...options }) {
  return [table(recordsOf(data), columnsOf(data, wanted), options), cutHint(data, noun, command)];
}

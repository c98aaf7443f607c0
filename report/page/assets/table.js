// Sortable tables, whose rows may open.

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const textOrder = new Intl.Collator("en", { numeric: true }).compare;

// Makes columns of {Field: "Heading"} or {Field: {heading, bar, optional, type}}. Types, help and
// marks of estimates are those of the command's own table. An optional one needs a figure to show.
function columnsOf(data, wanted) {
  return Object.entries(wanted).map(([field, extra]) => ({
    field,
    ...data.fields?.[field],
    ...(typeof extra === "string" ? { heading: extra } : extra),
  }));
}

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
  if (column.type === "text") return html("td", { class: "text", title: value }, content);
  return html("td", {
    class: value ? column.bar && "bar" : "zero",
    title: column.type === "bytes" ? formatBytesInFull(value) : null,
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
      : html("tr", { class: "detail" }, html("td", { colspan: shown.length }, open(record)));
    if (view.detail) row.after(view.detail);
    opener.setAttribute("aria-expanded", Boolean(view.detail));
  });
  return view;
}

// Says so if the page holds only some of a query's rows.
function cutHint(data, noun, command) {
  return data.total > data.rows.length &&
    hint(`This page holds ${whole(data.rows.length)} of ${whole(data.total)} ${noun}; “mpiacct ${command}” has all.`);
}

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
    html("th", { class: column.type === "text" ? "text" : null, title: column.help, click: () => sort(index) },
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

  function sort(index) {
    const before = headings[index].getAttribute("aria-sort");
    const descending = before ? before === "ascending" : shown[index].type !== "text";
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[index].setAttribute("aria-sort", descending ? "descending" : "ascending");
    ordered.sort(recordOrder(shown[index], descending));
    draw();
  }

  const first = shown.findIndex((column) => column.field === sortBy);
  if (first < 0) draw();
  else sort(first);
  return html("div", { class: "table" },
    html("div", { class: "scroller" }, html("table", {}, caption && html("caption", {}, caption),
      html("thead", {}, html("tr", {}, headings)), body)),
    records.length > FIRST_ROWS && controls(search, more, count));
}

// Building blocks. Text only ever enters the page as text nodes, whatever a saved file holds.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child));
  return made;
}

const paragraph = (...children) => element("p", {}, ...children);
const grid = (...children) => element("div", { className: "grid" }, ...children);
const list = (items) => element("ul", {}, items.map((item) => element("li", {}, item)));
const tag = (text) => element("span", { className: `tag ${text}` }, text);

// Three digits in the unit that gives them. A missing figure is a dash.
function scaled(value, units) {
  if (!(value > 0)) return "–";
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= 1000;
  return `${Number(value.toPrecision(3))}${units[unit]}`;
}

const asTime = (ns) => scaled(ns, [" ns", " µs", " ms", " s"]);
const asShort = (count) => scaled(count, ["", " k", " M", " G"]);
const asBytes = (bytes) => scaled(bytes, [" B", " kB", " MB", " GB"]);
const asRatio = (ratio) => scaled(ratio, ["×"]);
const asCount = (count) => (count >= 10 ? Math.round(count).toLocaleString("en") : asShort(count));
const marked = (text, estimated) => (estimated && text !== "–" ? `≈\u00a0${text}` : text);

// Standard schemes go unmarked.
function nameWithTags(name, scheme) {
  const marks = [scheme.standing !== "standard" && scheme.standing, scheme.stateful && "stateful"];
  return [name, ...marks.filter((mark) => mark).map(tag)];
}

// A column is [heading, cell of a row, optional class]. One that holds only dashes is left out.
function table(columns, rows) {
  const shown = columns.filter(([, cell]) => rows.some((row) => cell(row) !== "–"));
  if (shown.length < 2) return null;
  const line = (row) => shown.map(([, cell, className = ""], i) =>
    (i === 0 ? element("th", { scope: "row" }, cell(row)) : element("td", { className }, cell(row))));
  return element("div", { className: "scroll", tabIndex: 0 }, element("table", {},
    element("thead", {}, element("tr", {}, shown.map(([heading, , className = ""]) =>
      element("th", { scope: "col", className }, heading)))),
    element("tbody", {}, rows.map((row) => element("tr", {}, line(row))))));
}

// Nothing, if it would have neither table nor chart.
function section(id, title, explanation, ...parts) {
  const made = element("section", { id }, element("h2", {}, title), explanation && paragraph(explanation), ...parts);
  return made.querySelector("table, canvas, .card") ? made : null;
}

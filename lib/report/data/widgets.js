// Elements, numbers and controls. Data reaches the page only as text nodes and attribute values.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const formats = [0, 1, 2, 3].map(
  (digits) => new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const number = (value, digits = 0) => formats[digits].format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const times = (ratio) => `${number(ratio, 2)}×`;
const largest = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const byName = new Intl.Collator("en", { numeric: true }).compare;

function duration(seconds) {
  if (seconds < 1) return `${number(seconds * 1000, seconds < 0.01 ? 1 : 0)} ms`;
  if (seconds < 100) return `${number(seconds, 2)} s`;
  return `${number(seconds, seconds < 1000 ? 1 : 0)} s`;
}

// Attributes that show some lines beside the pointer.
function tooltip(...lines) {
  const tip = document.getElementById("tip");
  return {
    pointermove(event) {
      tip.textContent = lines.filter(Boolean).join("\n");
      tip.hidden = false;
      tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 340))}px`;
      tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
    },
    pointerleave: () => (tip.hidden = true),
  };
}

function section(id, title, hint, controls, ...content) {
  const heading = html("div", {}, html("h2", {}, title), hint && html("p", { class: "hint" }, hint));
  const head = html("div", { class: "head" }, heading, html("div", { class: "controls" }, controls));
  return html("section", { id }, head, content);
}

function figure(name, value, hint, tone = "") {
  return html(
    "div",
    { class: "figure" },
    html("div", { class: "name" }, name),
    html("div", { class: `value ${tone}` }, value),
    html("p", { class: "hint" }, hint),
  );
}

// A row of buttons, of which one is pressed. `choose` gets its index.
function choice(names, choose) {
  const press = (index) => {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    choose(index);
  };
  const buttons = names.map((name, i) => html("button", { "aria-pressed": i === 0, click: () => press(i) }, name));
  return html("div", { class: "switch" }, buttons);
}

function legend(entries) {
  const entry = ([name, colour]) => html("span", {}, html("i", { style: `background: var(--${colour})` }), name);
  return html("div", { class: "legend" }, entries.map(entry));
}

function facts(pairs) {
  const known = pairs.filter(([, value]) => value !== undefined);
  return html("dl", {}, known.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

// A browser takes minutes over 100,000 rows or bars, so long lists are shown a page at a time.
const PAGE = 500;

// Buttons that turn the pages of `count` items, or false when one page holds them. `turn` gets the first item's index.
function pager(count, turn) {
  let first = 0;
  const place = html("button", { "aria-pressed": true, disabled: "" });
  const last = () => Math.min(first + PAGE, count);
  const describe = () => (place.textContent = `${number(first + 1)}–${number(last())} of ${number(count)}`);
  const step = (by) => {
    if (first + by < 0 || first + by >= count) return;
    turn((first += by));
    describe();
  };
  describe();
  const button = (name, by) => html("button", { click: () => step(by) }, name);
  return count > PAGE && html("div", { class: "switch pager" }, button("Previous", -PAGE), place, button("Next", PAGE));
}
const pageOf = (items, first) => items.slice(first, first + PAGE);

// Columns are {name, value(row), format(value, row), tone(row), left}. A click on a heading sorts by it.
function table(columns, rows) {
  const body = html("tbody", {});
  const cell = (column, row) => {
    const value = column.value(row);
    const format = column.format ?? ((plain) => plain);
    const text = value === undefined ? "–" : format(value, row);
    return html("td", { class: `${column.left ? "left" : ""} ${column.tone?.(row) ?? ""}` }, text);
  };
  const line = (row) => html("tr", {}, columns.map((column) => cell(column, row)));
  let [sorted, first] = [rows, 0];
  const show = () => body.replaceChildren(...pageOf(sorted, first).map(line));
  const order = (a = -1, b = -1) => (typeof a === "number" && typeof b === "number" ? a - b : byName(a, b));
  const sort = (column, heading) => {
    const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    sorted = [...rows].sort((a, b) => sign * order(column.value(a), column.value(b)));
    show();
  };
  const headings = columns.map((column, i) => {
    const button = html("button", { click: () => sort(column, headings[i]) }, column.name);
    return html("th", { class: column.left ? "left" : undefined }, button);
  });
  const turn = (index) => {
    first = index;
    show();
  };
  show();
  const whole = html("table", {}, html("thead", {}, html("tr", {}, headings)), body);
  return [html("div", { class: "scroll tall" }, whole), pager(rows.length, turn)];
}

// A box that `draw(width)` fills, again whenever the width changes or box.redraw() is called.
function drawing(draw) {
  const box = html("div", { class: "scroll drawing" });
  let width = 0;
  box.redraw = () => box.replaceChildren(draw((width = box.clientWidth - 1)));
  addEventListener("resize", () => box.clientWidth - 1 === width || box.redraw());
  return box;
}

// The same for a chart of `count` items, with its pager. `draw` also gets the index of the page's first item.
function pagedDrawing(count, draw) {
  let first = 0;
  const box = drawing((width) => draw(width, first));
  const turn = (index) => {
    first = index;
    box.redraw();
  };
  return [box, pager(count, turn)];
}

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = html("button", { id: "theme", click: () => apply(root.dataset.theme !== "dark") });
  const apply = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light" : "Dark";
  };
  system.addEventListener("change", () => apply(system.matches));
  apply(system.matches);
  return button;
}

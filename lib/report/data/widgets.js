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
const listed = (separator, ...parts) => parts.filter(Boolean).join(separator);
const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
const byName = new Intl.Collator("en", { numeric: true }).compare;

function duration(seconds) {
  if (seconds < 1) return `${number(seconds * 1000, seconds < 0.01 ? 1 : 0)} ms`;
  if (seconds < 100) return `${number(seconds, 2)} s`;
  return `${number(seconds, seconds < 1000 ? 1 : 0)} s`;
}

function size(bytes) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${number(bytes / 1000 ** power, power ? 1 : 0)} ${["B", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

// Paper has a width of its own, and can neither scroll nor turn pages. Each box that depends on that has a redraw().
const PAPER_WIDTH = 700;
let printing = false;
const redrawAll = (root = document) => root.querySelectorAll(".live").forEach((box) => box.redraw());

function showTip(event, lines) {
  const tip = document.getElementById("tip");
  (event.target.closest("dialog") ?? document.body).append(tip);
  tip.textContent = lines.filter(Boolean).join("\n");
  tip.hidden = false;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}
const hideTip = () => (document.getElementById("tip").hidden = true);

// Attributes that show some lines beside the pointer.
const tooltip = (...lines) => ({ pointermove: (event) => showTip(event, lines), pointerleave: hideTip });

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

// `choose` gets the index of the option.
function menu(label, names, chosen, choose) {
  const options = names.map((name, i) => html("option", { selected: i === chosen ? "" : undefined }, name));
  return html("select", { "aria-label": label, change: (event) => choose(event.target.selectedIndex) }, options);
}

// A colour is a name from the style sheet. The runs of a comparison each have their own.
const paint = (colour) => (colour.startsWith("hsl") ? colour : `var(--${colour})`);
const runColour = (index) => (index < 8 ? `run${index}` : `hsl(${(index * 137.5) % 360} 55% 52%)`);

// It is a drawing, since a printer leaves out backgrounds.
const swatch = (colour) =>
  svg("svg", { class: "swatch", width: 10, height: 10, "aria-hidden": true }, svg("rect", { width: 10, height: 10, rx: 3, fill: paint(colour) }));

const legend = (entries) => html("div", { class: "legend" }, entries.map(([name, colour]) => html("span", {}, swatch(colour), name)));

function facts(pairs) {
  const known = pairs.filter(([, value]) => value !== undefined);
  return html("dl", {}, known.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

// A browser takes minutes over 100,000 rows or bars, so long lists are shown a page at a time.
const PAGE = 500;

// A box that shows `list()` a page at a time, or on paper all of it. `draw` gets the items and the box's width.
function pagedBox(kind, list, draw) {
  let [first, width] = [0, 0];
  const box = html("div", { class: `live ${kind}` });
  const pager = (count) => {
    const turn = (by, name) => {
      if (first + by < 0 || first + by >= count) return;
      first += by;
      box.redraw();
      [...box.querySelectorAll(".pager button")].find((button) => button.textContent === name).focus();
    };
    const button = (name, by) => html("button", { click: () => turn(by, name) }, name);
    const place = `${number(first + 1)}–${number(Math.min(first + PAGE, count))} of ${number(count)}`;
    const middle = html("button", { "aria-pressed": true, disabled: "" }, place);
    return html("div", { class: "switch pager" }, button("Previous", -PAGE), middle, button("Next", PAGE));
  };
  box.redraw = () => {
    const items = list();
    if (first >= items.length) first = 0;
    width = box.clientWidth;
    const shown = printing ? items : items.slice(first, first + PAGE);
    const content = items.length ? draw(shown, printing ? PAPER_WIDTH : width) : html("p", { class: "hint" }, "Nothing matches.");
    box.replaceChildren();
    fill(box, {}, [content, shown.length < items.length && pager(items.length)]);
  };
  box.resize = () => box.clientWidth === width || box.redraw();
  return box;
}

// A box with one drawing of `draw(width)`.
const drawing = (draw) => pagedBox("drawing", () => [draw], (_, width) => draw(width));

// Columns are {name, value(row), format(value, row), tone(row), left, wide}. A wide one wraps its text. A click on a
// heading sorts by it. `rows` is a list, or a function that gives one. Paper takes `perSheet` columns at a time.
function table(columns, rows, perSheet = 13) {
  let [key, sign] = [undefined, 1];
  const order = (a = -1, b = -1) => (typeof a === "number" && typeof b === "number" ? a - b : byName(a, b));
  const list = () => {
    const all = typeof rows === "function" ? rows() : rows;
    return key ? [...all].sort((a, b) => sign * order(key.value(a), key.value(b))) : all;
  };
  const kind = (column) => listed(" ", (column.left || column.wide) && "left", column.wide && "wide");
  const cell = (column, row) => {
    const value = column.value(row);
    const content = value === undefined ? "–" : (column.format?.(value, row) ?? value);
    return html("td", { class: listed(" ", kind(column), column.tone?.(row)) }, content);
  };
  const sort = (column) => {
    [key, sign] = [column, key === column ? -sign : -1];
    const scrolled = box.firstChild.scrollLeft;
    box.redraw();
    box.firstChild.scrollLeft = scrolled;
    box.querySelector("[aria-sort] button").focus();
  };
  const heading = (column) => {
    const direction = sign > 0 ? "ascending" : "descending";
    // Chromium repeats headings on each sheet only when they hold no button.
    const button = printing ? column.name : html("button", { click: () => sort(column) }, column.name);
    return html("th", { class: kind(column), scope: "col", "aria-sort": column === key ? direction : undefined }, button);
  };
  const sheet = (some, shown) => {
    const body = html("tbody", {}, shown.map((row) => html("tr", {}, some.map((column) => cell(column, row)))));
    return html("div", { class: "scroll", tabindex: 0 }, html("table", {}, html("thead", {}, html("tr", {}, some.map(heading))), body));
  };
  const box = pagedBox("rows", list, (shown) => {
    const [first, ...rest] = columns;
    return chunks(rest, printing ? perSheet - 1 : rest.length).map((some) => sheet([first, ...some], shown));
  });
  box.resize = () => {};
  return box;
}

function chunks(items, most) {
  const count = Math.max(1, Math.ceil(items.length / Math.max(most, 1)));
  const each = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, i) => items.slice(i * each, (i + 1) * each));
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

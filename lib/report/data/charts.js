// A scale is {ticks, base, place(value)}: bars start at `base`, and `place` gives a share of the axis, from 0 to 1.

function linearScale(most, steps = 6) {
  const rough = Math.max(most, 1e-6) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const count = Math.max(1, Math.ceil(most / step));
  const ticks = Array.from({ length: count + 1 }, (_, i) => i * step);
  return { ticks, base: 0, place: (value) => value / (count * step) };
}

function logScale(ticks, base) {
  const [low, high] = [ticks[0], ticks.at(-1)].map(Math.log);
  return { ticks, base, place: (value) => Math.min(1, Math.max(0, (Math.log(value) - low) / (high - low))) };
}

function decadeScale(least, most) {
  const low = Math.ceil(Math.log10(least)) - 1;
  const ticks = Array.from({ length: Math.ceil(Math.log10(most)) - low + 1 }, (_, i) => 10 ** (low + i));
  return logScale(ticks, ticks[0]);
}

// Twice as slow is as far up as twice as fast is down.
function ratioScale(ratios) {
  const reach = largest([1, ...ratios.map((ratio) => Math.max(ratio, 1 / ratio))]);
  const steps = [[1.05, 1.1], [1.1, 1.25], [1.25, 1.5], [1.5, 2], [1.5, 2, 3], [2, 5], [2, 5, 10], [3, 10, 30], [10, 100]];
  const above = steps.find((ticks) => ticks.at(-1) >= reach * 1.05) ?? [10, 100, 1000];
  return logScale([...above.map((tick) => 1 / tick).reverse(), 1, ...above], 1);
}

const tickText = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 4 });

const frame = (title, width, height, ...content) =>
  svg("svg", { class: "chart", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, content);

// An item is {name, bars, flagged, tip: [lines]}, and a bar {parts: [[end, colour]], range, band}. Parts are stacked.
// `range` and `band` are [low, high], and are drawn as a whisker and as a shade behind the bar. Items that do not fit
// side by side go on in further drawings, each with the whole axis.
function columnChart(title, items, scale, formatTick, width) {
  const [left, top] = [50, 16];
  const count = largest(items.map((item) => item.bars.length));
  const rows = chunks(items, Math.floor((width - left) / Math.max(10, 4.5 * count + 6)));
  const slot = (width - left) / rows[0].length;
  const thickness = Math.min((slot * 0.76) / count, count > 1 ? 26 : 56);
  const plot = rows.length > 1 ? 130 : 270;
  const longest = Math.min(24, largest([1, ...items.map((item) => item.name.length)]));
  const upright = longest * 6.6 + 3 > slot;
  const y = (value) => top + plot * (1 - scale.place(value));

  const bar = ({ parts, range, band }, x) => {
    const across = { x: x - thickness / 2 + (count > 1 ? 0.25 : 0), width: thickness - (count > 1 ? 0.5 : 0) };
    const between = (from, to) => ({ ...across, y: Math.min(y(from), y(to)), height: Math.abs(y(from) - y(to)) });
    const cap = Math.min(thickness / 2 - 1, 6);
    const part = ([end, colour], k) => svg("rect", { ...between(k ? parts[k - 1][0] : scale.base, end), class: "bar", fill: paint(colour) });
    return [
      band && svg("rect", { class: "band", ...between(...band) }),
      parts.map(part),
      range && svg("path", { class: "whisker", d: `M${x - cap} ${y(range[0])}h${2 * cap}m${-cap} 0V${y(range[1])}m${-cap} 0h${2 * cap}` }),
    ];
  };
  const column = (item, i) => {
    const x = left + slot * (i + 0.5);
    const tops = item.bars.flatMap(({ parts, range = [] }) => [...parts.map(([end]) => end), ...range]);
    const label = upright
      ? { transform: `translate(${x + 3.3} ${top + plot + 7}) rotate(-90)`, "text-anchor": "end", class: "small" }
      : { x, y: top + plot + 17, "text-anchor": "middle" };
    return svg(
      "a",
      { class: "column", "data-name": item.name, href: queryAddress(item.name), tabindex: -1, ...tooltip(...item.tip) },
      svg("rect", { class: "lane", x: x - slot / 2, width: slot, y: top, height: plot + 20 }),
      item.bars.map((one, k) => bar(one, x + thickness * (k - (count - 1) / 2))),
      item.flagged && svg("text", { class: "flag", x, y: y(largest([scale.base, ...tops])) - 4, "text-anchor": "middle" }, "×"),
      svg("text", label, item.name.slice(0, 24)),
    );
  };
  const rule = (tick) => [
    svg("line", { class: tick === scale.base ? "axis" : "grid", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, formatTick(tick)),
  ];
  const height = top + plot + (upright ? 14 + longest * 6.2 : 26);
  return rows.map((row) => frame(title, width, height, scale.ticks.map(rule), row.map(column)));
}

// Rows on one axis of seconds, which reaches `most`. A row is {name, note, tip, draw(x, middle)}, where x places a time.
// Where there is no room for the names beside the rows, they stand above them.
function rowChart(title, rows, most, width, pitch = 24) {
  const nameWidth = 12 + 6.6 * largest(rows.map((row) => row.name.length));
  const stacked = nameWidth > width * 0.36;
  const [left, step] = stacked ? [12, pitch + 15] : [nameWidth, pitch];
  const right = 20 + 6.4 * largest(rows.map((row) => row.note?.length ?? 0));
  const scale = linearScale(most, Math.max(2, (width - left - right) / 110));
  const x = (seconds) => left + ((width - left - right) * seconds) / Math.max(most, 1e-6);
  const plot = step * rows.length;
  const rule = (tick) => [
    svg("line", { class: tick ? "grid" : "axis", x1: x(tick), x2: x(tick), y1: 0, y2: plot + 2 }),
    svg("text", { x: x(tick), y: plot + 17, "text-anchor": "middle" }, `${tickText(tick)} s`),
  ];
  const line = (row, i) => {
    const middle = step * (i + 1) - pitch / 2;
    return svg(
      "g",
      { class: "row", ...tooltip(row.name, ...(row.tip ?? [])) },
      svg("rect", { class: "lane", y: step * i, width, height: step }),
      svg("text", { class: "name", x: stacked ? left + 3 : 0, y: stacked ? step * i + 13 : middle + 4 }, row.name),
      row.draw(x, middle),
      row.note && svg("text", { class: "name", x: width, y: middle + 4, "text-anchor": "end" }, row.note),
    );
  };
  return frame(title, width, plot + 24, scale.ticks.filter((tick) => tick <= most).map(rule), rows.map(line));
}

function span(x, middle, [from, to], thickness, colour) {
  const length = Math.max(x(to) - x(from), 1.5);
  return svg("rect", { class: "bar", x: x(from), y: middle - thickness / 2, width: length, height: thickness, rx: 3, fill: paint(colour) });
}

// A path through the values, with a break at each that is null. A value between two breaks shows as a dot.
const linePath = (values, x, y) =>
  values.map((value, i) => (value === null ? "" : `${values[i - 1] ? "L" : "M"}${x(i).toFixed(1)} ${y(value).toFixed(1)}h0`)).join("");

// `line` is {values, steps, faults, places, tickName(index), tip(index)}. Places run from 0 to 1. A step is
// {run, before, after}, and steps are in order.
function trendChart(title, { values, steps, faults, places, tickName, tip }, width) {
  const [left, right, top, plot] = [54, 14, 20, 220];
  const scale = linearScale(largest([1e-6, ...values.filter(Boolean)]), 5);
  const x = (i) => left + 8 + (width - left - right - 8) * places[i];
  const y = (value) => top + plot * (1 - scale.place(value));
  const rule = (tick) => [
    svg("line", { class: tick ? "grid" : "axis", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, `${tickText(tick)} s`),
  ];
  let named = -Infinity;
  const tick = (_, i) => {
    if (x(i) - named < 100 || x(i) > width - 34) return false;
    named = x(i);
    return svg("text", { x: x(i), y: top + plot + 18, "text-anchor": "middle" }, tickName(i));
  };
  const level = (from, to, value) => svg("line", { class: "level", x1: x(from), x2: x(to), y1: y(value), y2: y(value) });
  const step = ({ run, before, after }, k) => {
    const tone = after > before ? "slower" : "faster";
    const anchor = x(run) > width - 30 ? "end" : "middle";
    return [
      k === 0 && level(0, run, before),
      level(run, steps[k + 1]?.run ?? values.length - 1, after),
      svg("line", { class: "step", x1: x(run), x2: x(run), y1: top - 4, y2: top + plot, stroke: paint(tone) }),
      svg("text", { class: `mark ${tone}`, x: x(run), y: top - 8, "text-anchor": anchor }, times(after / before)),
    ];
  };
  const dot = (value, i) => value !== null && svg("circle", { cx: x(i), cy: y(value), r: 3, fill: paint("accent") });
  const nearest = (event) => {
    const at = event.clientX - event.target.ownerSVGElement.getBoundingClientRect().left;
    showTip(event, tip(values.reduce((best, _, i) => (Math.abs(x(i) - at) < Math.abs(x(best) - at) ? i : best), 0)));
  };
  return frame(
    title,
    width,
    top + plot + 26,
    scale.ticks.map(rule),
    places.map(tick),
    steps.map(step),
    svg("path", { class: "trend", d: linePath(values, x, y) }),
    values.length * 7 < width && values.map(dot),
    faults.map((i) => svg("text", { class: "flag", x: x(i), y: top + plot - 4, "text-anchor": "middle" }, "×")),
    svg("rect", { class: "lane", x: left, width: width - left, height: top + plot, pointermove: nearest, pointerdown: nearest, pointerleave: hideTip }),
  );
}

// Its axis is not from 0, so it shows the shape alone.
function sparkline(values) {
  const known = values.filter(Boolean);
  const [low, high] = [smallest(known) * 0.8, largest(known) * 1.05];
  const x = (i) => 2 + (116 * i) / Math.max(values.length - 1, 1);
  const path = svg("path", { class: "trend", d: linePath(values, x, (value) => 22 - (20 * (value - low)) / (high - low)) });
  return svg("svg", { class: "spark", width: 120, height: 24, "aria-hidden": true }, path);
}

// A bar is [stream, start, seconds, name, status].
function timelineChart(bars, laneName, available) {
  const streams = [...new Set(bars.map(([stream]) => stream))].sort((a, b) => a - b);
  const lane = Math.max(5, Math.min(34, Math.floor(440 / streams.length)));
  const [left, width, plot] = [72, available, lane * streams.length];
  const end = largest(bars.map(([, start, seconds]) => start + seconds));
  const x = (seconds) => left + ((width - left - 16) * seconds) / end;
  const y = (stream) => lane * streams.indexOf(stream);
  const thickness = lane - Math.ceil(lane / 7);

  const strong = new Map(); // neighbours alternate in shade
  const block = ([stream, start, seconds, name, status]) => {
    strong.set(stream, !strong.get(stream));
    const good = status === "success";
    const length = Math.max(x(seconds) - left - 0.5, 0.7);
    const shape = { x: x(start), y: y(stream), width: length, height: thickness, rx: Math.min(3, length / 4) };
    const colour = { fill: `var(--${good ? "accent" : "bad"})`, opacity: strong.get(stream) ? 0.95 : 0.7 };
    const tip = tooltip(`Query ${name}`, `${duration(seconds)}, from ${duration(start)}`, !good && status);
    const middle = { x: x(start) + length / 2, y: y(stream) + thickness / 2 + 3.5, "text-anchor": "middle" };
    return svg(
      "a",
      { href: queryAddress(name), tabindex: -1 },
      svg("rect", { class: "span", ...shape, ...colour, ...tip }),
      lane >= 16 && length > name.length * 6.5 + 3 && svg("text", { class: "inside", ...middle }, name),
    );
  };
  const rule = (tick) => [
    svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: 0, y2: plot + 2 }),
    svg("text", { x: x(tick), y: plot + 17, "text-anchor": "middle" }, `${tickText(tick)} s`),
  ];
  const name = (stream, i) =>
    i % Math.ceil(14 / lane) === 0 &&
    svg("text", { x: 0, y: y(stream) + Math.max(9, thickness / 2 + 4) }, laneName(stream));
  const ticks = linearScale(end, width / 110).ticks.filter((tick) => tick <= end);
  return frame("Timeline", width, plot + 24, ticks.map(rule), streams.map(name), bars.map(block));
}

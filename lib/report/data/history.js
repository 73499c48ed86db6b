// The page of a history. It shows one series at a time.

let shownSeries = report.series?.[0];

const tagText = (run) => Object.entries(run.tags ?? {}).map(([key, value]) => `${key}=${value}`).join(" ");
const toneOf = (ratio) => (ratio > 1 ? "slower" : "faster");

// The changes of one statement, or with null of the total, the oldest first.
const stepsOf = ({ events }, name) =>
  events.flatMap(({ run, changes }) => changes.filter((change) => change.name === name).map((change) => ({ run, ...change }))).reverse();

function trend(series, title, values, steps, faults, byTime) {
  const { runs } = series;
  const moments = runs.map((run) => Date.parse(run.started));
  const length = moments.at(-1) - moments[0];
  const place = (at, i) => (byTime && length > 0 ? (at - moments[0]) / length : runs.length > 1 ? i / (runs.length - 1) : 0.5);
  const tickName = (i) => (length > 2 * 86400e3 ? runs[i].started.slice(0, 10) : runs[i].started.slice(5, 16).replace("T", " "));
  const tip = (i) => [runs[i].label, moment(runs[i].started), values[i] === null ? "No time" : duration(values[i]), tagText(runs[i])];
  return (width) => trendChart(title, { values, steps, faults, places: moments.map(place), tickName, tip }, width);
}

function totalTrendSection(series) {
  let [figure, byTime] = [0, true];
  const titles = ["Total time", "Geometric mean"];
  const gaps = series.total.flatMap((value, i) => (value === null ? [i] : []));
  const chart = drawing((width) => {
    part.querySelector("h2").textContent = titles[figure];
    return trend(series, titles[figure], figure ? series.geometric_mean : series.total, figure ? [] : stepsOf(series, null), gaps, byTime)(width);
  });
  const controls = [
    choice(["Total", "Geometric mean"], (index) => {
      figure = index;
      chart.redraw();
    }),
    choice(["By date", "By run"], (index) => {
      byTime = index === 0;
      chart.redraw();
    }),
    saveButtons(),
  ];
  const hint = `Over the ${plural(series.counted, "statement")} that most runs completed.${gaps.length ? " A cross is a run that lacks one." : ""}`;
  const part = section("trend", titles[0], hint, controls, chart);
  return part;
}

function eventSection(series) {
  const change = ({ name, before, after, ratio, why }) =>
    html(
      "div",
      { class: "reason" },
      name === null ? html("strong", {}, "Total") : queryLink(name, `Query ${name}`),
      html("span", { class: `change ${toneOf(ratio)}` }, times(ratio), html("small", {}, `${duration(before)} to ${duration(after)}`)),
      html("span", { class: "why" }, why && `${capitalized(why)}.`),
    );
  const setting = ({ key, values: [before, after] }) => html("span", {}, `${key}: ${before ?? "unset"} → ${after ?? "unset"}`);
  const event = ({ label, started, changes, settings = [] }) => [
    html("h3", {}, label, html("span", { class: "same" }, ` ${moment(started)}`)),
    html("div", { class: "chips" }, settings.slice(0, 12).map(setting), settings.length > 12 && html("span", {}, `and ${settings.length - 12} more`)),
    changes.slice(0, 10).map(change),
    changes.length > 10 && html("p", { class: "hint" }, `And ${changes.length - 10} more, which the table of queries shows.`),
  ];
  const any = series.events.length > 0;
  const hint = any ? "The runs at which times stepped to a new level, the newest first." : "No time has stepped to a new level. That takes two runs at each level.";
  return section("changes", "Changes", hint, [], any && pagedBox("list", () => series.events, (shown) => shown.map(event)));
}

function queryTrendSection(series) {
  const latest = new Map([...series.events].reverse().flatMap((event) => event.changes.map((change) => [change.name, { ...change, ...event }])));
  const newest = (statement) => statement.seconds.at(-1) ?? undefined;
  const columns = [
    queryColumn,
    { name: "Trend", value: (statement) => newest(statement) ?? 0, format: (_, statement) => sparkline(statement.seconds), left: true },
    { name: "Newest", value: newest, format: (value) => number(value, 3), tone: (statement) => (statement.failure ? "bad" : "") },
    { name: "Latest change", value: ({ name }) => latest.get(name)?.ratio, format: times, tone: ({ name }) => latest.has(name) && toneOf(latest.get(name).ratio) },
    { name: "Came with", value: ({ name }) => latest.get(name)?.label, left: true },
    { name: "Faults", value: ({ faults }) => faults.length || undefined },
  ];
  return section("table", "Queries", "In seconds. Open a query for its whole history.", [], table(columns, () => wanted(series.statements)));
}

function runTable(series, values, name) {
  const rows = series.runs.map((run, i) => ({ ...run, seconds: values[i] ?? undefined })).reverse();
  const columns = [
    { name: "Run", value: (run) => run.label, left: true },
    { name: "Started", value: (run) => run.started, format: moment, left: true },
    { name, value: (run) => run.seconds, format: (value) => number(value, 3) },
    { name: "Version", value: (run) => run.version, left: true },
    { name: "Tags", value: (run) => tagText(run) || undefined, wide: true },
  ];
  return table(columns.filter(({ value }) => rows.some((row) => value(row) !== undefined)), rows);
}

function historyBlocks(statement) {
  const steps = stepsOf(shownSeries, statement.name);
  const line = ({ run, ratio, why }) => [html("strong", {}, shownSeries.runs[run].label), `: ${listed("; ", `${times(ratio)} the time`, why)}.`];
  const chart = trend(shownSeries, `Query ${statement.name}`, statement.seconds, steps, statement.faults.map(({ run }) => run), true);
  const lines = [statement.failure && `The newest run fails: ${statement.failure}.`, ...steps.map(line).reverse()].filter(Boolean);
  return [
    lines.length > 0 && html("div", { class: "block why" }, bulletList(lines)),
    section("query-trend", `Time of query ${statement.name}`, "The mean in each run. A cross is a fault.", [saveButtons()], drawing(chart)),
    block("Runs", "", runTable(shownSeries, statement.seconds, "Seconds")),
  ];
}

function seriesSections(series) {
  const moved = (test) => ({ name }) => series.events.some(({ changes }) => changes.some((change) => change.name === name && test(change.ratio)));
  const filters = [["Slower", moved((ratio) => ratio > 1)], ["Faster", moved((ratio) => ratio < 1)], ["Faults", ({ faults, failure }) => faults.length > 0 || failure]];
  const { verdict } = series;
  return [
    totalTrendSection(series),
    verdict && verdict.text !== leadingVerdict()?.text && section("newest", "The newest run", "", [], html("p", {}, verdict.text), bulletList(verdict.reasons)),
    eventSection(series),
    filterBar(() => series.statements, filters),
    queryTrendSection(series),
    section("runs", "Runs", "", [], runTable(series, series.total, "Total, in seconds")),
  ];
}

const leadingVerdict = () => (isGate || report.verdict.outcome === "fail" ? report.verdict : undefined);

function historyPage({ series, conclusion }) {
  const box = html("div", {}, seriesSections(shownSeries));
  const show = (index) => {
    [shownSeries, isWanted] = [series[index], () => true];
    box.replaceChildren();
    redrawAll(fill(box, {}, seriesSections(shownSeries)));
  };
  const days = series.flatMap(({ runs }) => [runs[0], runs.at(-1)]).map((run) => run.started.slice(0, 10)).sort();
  const count = series.reduce((sum, { runs }) => sum + runs.length, 0);
  const chips = [plural(count, "run"), days[0] === days.at(-1) ? days[0] : `${days[0]} to ${days.at(-1)}`, series.length > 1 && `${series.length} series`];
  const verdict = leadingVerdict();
  const lead = verdict ? banner(verdict.outcome, verdict.text, bulletList(verdict.reasons)) : banner("undecided", conclusion);
  return [
    pageHeader("Benchmark history", series.length > 1 ? "Runs over time" : series[0].name, chips, lead),
    series.length > 1 && html("div", { class: "pickers" }, "Series", menu("The series to show", series.map(({ name }) => name), 0, show)),
    box,
    remarkSection(),
  ];
}

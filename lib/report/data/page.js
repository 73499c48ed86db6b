const { report, timeline } = JSON.parse(document.getElementById("data").textContent);
const workloadOrigin = document.querySelector("main").dataset.origin;

const STATUS = { success: "Completed", wrong: "Wrong answer", failed: "Failed", timeout: "Timed out" };
const VALIDATION = { right: "Right answer", "not comparable": "Not comparable" };
const statusText = (entry) =>
  (entry.status === "success" && VALIDATION[entry.validation]) || (STATUS[entry.status] ?? "Not run");
const isFaulty = (entry) => entry.status !== "success" && entry.status !== "not run";
const hasCompleted = (entry) => entry?.status === "success" || entry?.status === "wrong";
const serverName = (run) => run.server && `${run.server.name} ${run.server.version}`.trim();
const workersText = ({ workers, worker_cores, worker_memory_mb }) =>
  `Up to ${workers}, each with ${worker_cores} core${worker_cores === 1 ? "" : "s"} and ${worker_memory_mb} MiB`;
const listed = (separator, ...parts) => parts.filter(Boolean).join(separator);
const queryColumn = { name: "Query", value: (statement) => statement.name, left: true };

// ---- Shared by both pages

function tableFormat(run) {
  const name = run.dataset?.table_format;
  return name && (name === "acid" ? "ACID" : name[0].toUpperCase() + name.slice(1));
}

function dataChips(run) {
  const { scale, format, layout, database } = run.dataset ?? {};
  const stored = format && `${format === "orc" ? "ORC" : format}, ${layout}`;
  return [
    scale && `Scale ${scale.toLocaleString("en-US")}`,
    stored ?? (database && `Database ${database}`),
    tableFormat(run) && `${tableFormat(run)} tables`,
  ];
}

function planChips({ plan }) {
  if (!plan) return [];
  const passes = plan.runs * plan.repeats;
  const sequential = plan.session ? "One session" : "A session per query";
  const sessions = plan.streams ? plural(plan.streams, "stream") : sequential;
  return [sessions, passes > 1 && `${passes} passes`, plan.warmups > 0 && plural(plan.warmups, "warm-up")];
}

function pageHeader(kind, title, chips, lead) {
  document.title = `${title}: ${kind}`;
  const heading = html(
    "div",
    {},
    html("div", { class: "eyebrow" }, `${kind} · ${workloadOrigin}`),
    html("h1", {}, title),
    html("div", { class: "chips" }, chips.filter(Boolean).map((chip) => html("span", {}, chip))),
  );
  const notice = ({ grave, text }) => html("p", { class: grave ? "notice grave" : "notice" }, text);
  return [html("header", {}, heading, themeButton()), lead, report.notices.map(notice)];
}

// A fault is {title, hint, message}.
function faultSection(faults) {
  const show = ({ title, hint, message }) =>
    html(
      "div",
      { class: "fault" },
      html("strong", { class: "bad" }, title),
      hint && html("p", { class: "hint" }, hint),
      message && html("pre", {}, message),
    );
  const list = html("div", {});
  const turn = (first) => list.replaceChildren(...pageOf(faults, first).map(show));
  turn(0);
  return faults.length > 0 && section("faults", "Errors", "", [pager(faults.length, turn)], list);
}

function faultsOf(run, prefix = "") {
  return run.faults.map((fault) => ({
    title: `${prefix}${fault.name ? `Query ${fault.name}` : "A setting"}: ${statusText(fault).toLowerCase()}`,
    hint: listed(" · ", fault.file, fault.count > 1 && `${fault.count} times`, fault.query_id),
    message: fault.message,
  }));
}

function setupFacts({ queries, ...run }) {
  const code = (text) => text && html("code", {}, text);
  const own = Object.entries(run.server_settings ?? {}).sort(([a], [b]) => byName(a, b));
  return [
    facts([
      ["Source", run.imported && "Timings imported from another tool"],
      ["Server", serverName(run)],
      ["Image", code(run.stack?.image)],
      ["Worker image", code(run.stack?.worker_image)],
      ["Workers", run.stack ? workersText(run.stack) : run.server?.workers],
      ["Job", code(run.job)],
      ["Database", run.dataset?.database],
      ["Table format", tableFormat(run)],
      ["Queries", queries && `${queries.built_in ? "Built in" : "From a folder"}, hash ${queries.hash.slice(0, 16)}`],
      ["Started", run.started?.replace("T", " ").replace("Z", " UTC")],
      ["Runner", run.mr3ctl && `mr3ctl ${run.mr3ctl}`],
      ["Command", code(run.command)],
      ...Object.entries(run.settings ?? {}).map(([key, value]) => [key, code(value)]),
    ]),
    own.length > 0 &&
      html("details", {}, html("summary", {}, `${plural(own.length, "setting")} of the server`), facts(own)),
  ];
}

// ---- One run

function outcomeFigure({ totals, plan }) {
  const troubles = [[totals.failed, "failed"], [totals.wrong, "wrong"], [totals.not_run, "not run"]];
  const trouble = listed(", ", ...troubles.map(([count, what]) => count && `${count} ${what}`));
  const reach = totals.not_comparable ? `${totals.not_comparable} not comparable` : "Every row checked";
  const [name, count, hint, tone] = plan?.validate
    ? ["Right answers", totals.right, reach, "good"]
    : ["Completed", totals.completed, "Answers not checked", ""];
  return figure(name, `${count} of ${totals.statements}`, trouble || hint, trouble ? "bad" : tone);
}

function runFigures(run) {
  const { totals, concurrency } = run;
  const covered = totals.complete
    ? plural(totals.statements, "statement")
    : `Incomplete: ${totals.completed} of ${totals.statements} statements`;
  const slowest = run.statements.filter(hasCompleted).sort((a, b) => b.seconds - a.seconds)[0];
  const cards = slowest && [
    figure("Total time", duration(totals.seconds), listed(", ", covered, concurrency && "mean of the streams")),
    figure("Geometric mean", duration(totals.geometric_mean), "Each statement counts alike"),
    figure("Slowest statement", duration(slowest.seconds), `Query ${slowest.name}`),
  ];
  return [html("div", { class: "figures" }, cards, outcomeFigure(run)), concurrency && streamFigures(concurrency)];
}

function streamFigures({ streams, slowest, statements_per_hour: rate, factor, sequential_seconds: alone }) {
  const deviation = `its statements deviate by ${duration(slowest.deviation)}`;
  const serial = factor && `Against ${streams.length} × ${duration(alone)} in turn; lower is better`;
  return html(
    "div",
    { class: "figures" },
    figure("Throughput", number(rate), `Statements an hour, in ${plural(streams.length, "stream")}`),
    figure("Slowest stream", duration(slowest.seconds), `Stream ${slowest.stream}; ${deviation}`),
    factor && figure("Concurrency factor", number(factor, 3), serial),
  );
}

function timeItem(statement, stacked) {
  const { name, seconds, compile = 0, execute, fetch = 0, min, max, rows, executions } = statement;
  const item = { name, parts: [], flagged: isFaulty(statement), tip: [`Query ${name}`, statusText(statement)] };
  if (seconds === undefined) return item;
  const phases = [[compile, "compile"], [seconds - fetch, "accent"], [seconds, "fetch"]];
  item.parts = stacked ? phases : [[seconds, "accent"]];
  item.range = executions > 1 ? [min, max] : undefined;
  item.tip.push(
    listed(", ", duration(seconds), item.range && `from ${duration(min)} to ${duration(max)}`),
    execute !== undefined && `Compile ${duration(compile)}, execute ${duration(execute)}, fetch ${duration(fetch)}`,
    rows !== undefined && plural(rows, "row"),
  );
  return item;
}

function timeSection({ statements }) {
  const timed = statements.filter((statement) => statement.seconds !== undefined);
  const repeated = timed.some((statement) => statement.executions > 1);
  const spread = (statement) => (statement.max - statement.min) / statement.seconds || 0;
  const orders = [() => 0, (a, b) => (b.seconds ?? 0) - (a.seconds ?? 0), (a, b) => spread(b) - spread(a)];
  const most = largest([1e-6, ...timed.map((statement) => statement.max)]);
  const least = smallest([most, ...timed.map((statement) => statement.min || statement.seconds)]);
  let [order, logarithmic] = [0, false];
  const [chart, pages] = pagedDrawing(statements.length, (width, first) => {
    const items = pageOf([...statements].sort(orders[order]), first).map((statement) => timeItem(statement, !logarithmic));
    const scale = logarithmic ? decadeScale(least, most) : linearScale(most);
    return columnChart("Time for each statement", items, scale, (tick) => `${tickText(tick)} s`, width);
  });
  const key = legend([["Compile", "compile"], ["Execute", "accent"], ["Fetch", "fetch"]]);
  const controls = [
    choice(["By query", "Slowest first", ...(repeated ? ["Most spread"] : [])], (index) => {
      order = index;
      chart.redraw();
    }),
    choice(["Linear", "Log"], (index) => {
      logarithmic = index === 1;
      key.style.visibility = logarithmic ? "hidden" : "";
      chart.redraw();
    }),
  ];
  const whiskers = repeated && "Bars are means; whiskers reach the fastest and slowest.";
  const hint = listed(" ", "From sending the statement to its last row.", whiskers);
  const split = timed.some((statement) => "execute" in statement);
  return section("times", "Time for each statement", hint, controls, chart, pages, split && key);
}

function timelineSection({ plan }) {
  const { bars, cut } = timeline;
  const sequential = plan?.streams ? "Alone" : "Sequence";
  const laneName = (stream) => (stream ? `Stream ${stream}` : sequential);
  const hint = listed(" ", "When each statement ran.", cut && `Only the first ${number(bars.length)} are drawn.`);
  const draw = (width) => timelineChart(bars, laneName, width);
  return bars.length > 0 && section("timeline", "Timeline", hint, [], drawing(draw));
}

function statementSection({ statements }) {
  const repeated = statements.some((statement) => statement.executions > 1);
  const column = (name, digits, key = name.toLowerCase()) => ({
    name,
    value: (statement) => statement[key],
    format: (value) => number(value, digits),
  });
  const columns = [
    queryColumn,
    column(repeated ? "Mean" : "Time", 3, "seconds"),
    ...(repeated ? ["Min", "Max", "Deviation"] : []).map((name) => column(name, 3)),
    ...["Connect", "Compile", "Execute", "Fetch"].map((name) => column(name, 3)),
    ...["Rows", "Tasks", "Retries"].map((name) => column(name, 0)),
    { name: "Outcome", value: statusText, tone: (statement) => (isFaulty(statement) ? "bad" : ""), left: true },
  ].filter(({ value }) => statements.some((statement) => value(statement) !== undefined));
  const hint = "In seconds. Connecting is no part of a statement's time.";
  return section("table", "Statements", hint, [], table(columns, statements));
}

function runPage(run) {
  const chips = [run.label && serverName(run), ...dataChips(run), ...planChips(run), run.started?.slice(0, 10)];
  return [
    pageHeader("Benchmark run", run.label ?? (serverName(run) || run.folder), chips),
    runFigures(run),
    timeSection(run),
    timelineSection(run),
    faultSection(faultsOf(run)),
    statementSection(run),
    section("setup", "Settings", "", [], setupFacts(run)),
  ];
}

// ---- A comparison

const CHANGE = { slower: "Slower", faster: "Faster", same: "Within the noise" };
const interval = ({ low, high }) => (low ? `${times(low)} to ${times(high)}` : "");

// With three or more runs, each one's verdict follows that of the whole.
function verdictBanner({ verdict, runs }) {
  const list = (items) => items.length > 0 && html("ul", {}, items.map((item) => html("li", {}, item)));
  const details = runs.length > 2 ? runs.slice(1).map((run) => [run.verdict.text, list(run.verdict.reasons)]) : verdict.reasons;
  return html("div", { id: "verdict", class: verdict.outcome }, html("p", {}, verdict.text), list(details));
}

function changeFigures({ label, common }, index) {
  const entries = report.statements.map((statement) => statement.runs[index]).filter(Boolean);
  const count = (key, value) => entries.filter((entry) => entry[key] === value).length;
  const [changed, incomparable] = [count("answer", "changed"), count("answer", "not comparable")];
  const checked = entries.filter((entry) => entry.answer).length - incomparable;
  const hint = listed(", ", `${changed || "None"} changed`, incomparable && `${incomparable} not comparable`);
  const verdict = listed(", ", CHANGE[common.verdict], interval(common));
  const reach = interval({ low: common.total_low, high: common.total_high });
  const totals = `${duration(common.seconds)} against ${duration(report.runs[0].common.seconds)}, ${reach}`;
  const moved = [`${count("verdict", "faster")} / ${count("verdict", "slower")}`, "Statements outside the noise"];
  const answers = checked
    ? [`${checked - changed} of ${checked}`, hint, changed ? "bad" : "good"]
    : ["–", incomparable ? "Not comparable" : "Not recorded"];
  return [
    report.runs.length > 2 && html("p", { class: "eyebrow" }, label),
    html(
      "div",
      { class: "figures" },
      figure("Geometric mean", times(common.ratio), verdict, common.verdict),
      figure("Total time", times(common.total_ratio), totals),
      figure("Faster / slower", ...moved),
      figure("Same answers", ...answers),
    ),
  ];
}

function ratioItem({ name, runs }, index) {
  const entry = runs[index];
  const outcome = (one) => (hasCompleted(one) ? duration(one.seconds) : statusText(one ?? {}));
  const tip = [`Query ${name}`, ...[0, index].map((i) => `${report.runs[i].label}: ${outcome(runs[i])}`)];
  const flagged = [runs[0], entry].some((one) => one && (isFaulty(one) || one.answer === "changed"));
  if (!entry?.ratio) return { name, parts: [], flagged, tip };
  const { ratio, verdict, low, high, answer } = entry;
  tip.push(listed(", ", times(ratio), interval(entry)), CHANGE[verdict], answer === "changed" && "The answer changed");
  const colour = verdict === "same" ? "idle" : verdict;
  return { name, parts: [[ratio, colour]], band: [low, high], flagged, tip };
}

function ratioSection({ runs, statements }) {
  let [index, sorted] = [1, false];
  const ratio = (statement) => statement.runs[index]?.ratio ?? 1;
  const [chart, pages] = pagedDrawing(statements.length, (width, first) => {
    const ordered = sorted ? [...statements].sort((a, b) => ratio(b) - ratio(a)) : statements;
    const items = pageOf(ordered, first).map((statement) => ratioItem(statement, index));
    const scale = ratioScale(statements.map(ratio));
    return columnChart("Ratio for each statement", items, scale, times, width);
  });
  const controls = [
    runs.length > 2 &&
      choice(runs.slice(1).map((run) => run.label), (chosen) => {
        index = chosen + 1;
        chart.redraw();
      }),
    choice(["By query", "By ratio"], (chosen) => {
      sorted = chosen === 1;
      chart.redraw();
    }),
  ];
  const hint = `Time as a multiple of ${runs[0].label}; lower is faster. The shade shows how far noise reaches.`;
  const key = legend([["Faster", "faster"], ["Slower", "slower"], ["Within the noise", "idle"]]);
  return section("ratios", "Change for each statement", hint, controls, chart, pages, key);
}

function totalSection({ runs, common, statements }) {
  const most = largest(runs.map((run) => run.common.seconds));
  const row = ({ label, common: totals, concurrency }, i) => [
    html("span", {}, label),
    html("i", { style: `width: ${(100 * totals.seconds) / most}%; background: var(--${i ? "accent" : "idle"})` }),
    html(
      "div",
      {},
      html("strong", {}, duration(totals.seconds)),
      html("p", { class: "hint" }, `geometric mean ${duration(totals.geometric_mean)}`),
      concurrency && html("p", { class: "hint" }, `${number(concurrency.statements_per_hour)} statements an hour`),
    ),
  ];
  const hint = `Over the ${common} of ${statements.length} statements that every run completed.`;
  return section("totals", "Total time", hint, [], html("div", { class: "race" }, runs.map(row)));
}

function ratioColumns(run, i) {
  const changed = ({ runs }) => runs[i]?.answer === "changed";
  const tone = ({ runs }) => runs[i]?.verdict ?? "";
  const outcome = (entry) => (entry ? statusText(entry) : undefined);
  const time = {
    name: run.label,
    value: ({ runs }) => (hasCompleted(runs[i]) ? runs[i].seconds : outcome(runs[i])),
    format: (value) => (typeof value === "number" ? number(value, 3) : value),
    tone: ({ runs }) => (runs[i] && isFaulty(runs[i]) ? "bad" : ""),
  };
  const ratio = { name: "Ratio", value: ({ runs }) => runs[i]?.ratio, format: times, tone };
  const range = { name: "Interval", value: ({ runs }) => runs[i]?.low, format: (_, { runs }) => interval(runs[i]) };
  const change = {
    name: "Change",
    value: (statement) => (changed(statement) ? "Answer changed" : CHANGE[tone(statement)]),
    tone: (statement) => (changed(statement) ? "bad" : tone(statement)),
    left: true,
  };
  return i ? [time, ratio, ...(run.common?.low ? [range] : []), change] : [time];
}

function differenceSection({ runs, settings }) {
  const columns = [
    { name: "Setting", value: (setting) => setting.key, left: true },
    ...runs.map((run, i) => ({ name: run.label, value: (setting) => setting.values[i] ?? undefined, left: true })),
  ];
  const any = settings.length > 0;
  const hint = !any && "None of those recorded.";
  return section("settings", "Settings that differ", hint, [], any && table(columns, settings));
}

// The labels of a sweep share their key, which the title then says once.
function comparisonTitle(runs) {
  const key = runs[0].plan?.sweep?.key;
  const swept = key && runs.every((run) => run.label.startsWith(`${key}=`));
  const [base, ...others] = runs.map((run) => run.label.slice(swept ? key.length + 1 : 0));
  return listed(": ", swept && key, `${others.join(", ")} against ${base}`);
}

function comparisonPage({ runs, statements, common, alike }) {
  const [base, ...others] = runs;
  const changedAnswers = ({ label }, i) =>
    statements
      .filter((statement) => statement.runs[i]?.answer === "changed")
      .map((one) => ({ title: `${label}: Query ${one.name}: the answer changed`, message: one.runs[i].difference }));
  const server = runs.every((run) => serverName(run) === serverName(base)) && serverName(base);
  const chips = [server, ...(alike ? dataChips(base) : []), plural(statements.length, "statement")];
  const columns = [queryColumn, ...runs.flatMap(ratioColumns)];
  return [
    pageHeader("Benchmark comparison", comparisonTitle(runs), chips, verdictBanner(report)),
    common > 0 && [others.map((run, i) => changeFigures(run, i + 1)), ratioSection(report), totalSection(report)],
    faultSection(runs.flatMap((run, i) => [...changedAnswers(run, i), ...faultsOf(run, `${run.label}: `)])),
    differenceSection(report),
    section("table", "Statements", "Mean times, in seconds.", [], table(columns, statements)),
    runs.map((run, i) => section(`setup-${i}`, run.label, "", [], setupFacts(run))),
  ];
}

fill(document.querySelector("main"), {}, report.runs ? comparisonPage(report) : runPage(report));
document.querySelectorAll(".drawing").forEach((box) => box.redraw());

// The packed details, and saving charts and data as files.

let unpacking;
function readDetails() {
  const unpack = () => {
    const bytes = Uint8Array.from(atob(document.getElementById("details").textContent), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  };
  return (unpacking ??= unpack());
}

function saveFile(name, blob) {
  const address = URL.createObjectURL(blob);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

const saveCsv = async () => saveFile("report.csv", new Blob([(await readDetails()).csv], { type: "text/csv" }));

// A saved drawing has no style sheet, so each of its shapes gets the style that it has on the page.
function styledCopy(chart) {
  const properties = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity", "font-size", "font-weight"];
  const copy = chart.cloneNode(true);
  const originals = chart.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((shape, i) => {
    const style = getComputedStyle(originals[i]);
    for (const property of properties) shape.setAttribute(property, style.getPropertyValue(property));
    shape.removeAttribute("href");
  });
  copy.querySelectorAll(".lane").forEach((lane) => lane.remove());
  return copy;
}

// One picture of a section, with its heading, all its drawings and its legend.
function picture(part) {
  const [margin, charts, card] = [20, [...part.querySelectorAll("svg.chart")], getComputedStyle(part)];
  const width = largest([320, ...charts.map((chart) => chart.width.baseVal.value)]) + 2 * margin;
  const heading = { x: margin, y: 32, fill: card.color, "font-size": 16, "font-weight": 650 };
  const content = [svg("text", heading, part.querySelector("h2").textContent)];
  let [x, y] = [margin, 48];
  for (const chart of charts) {
    content.push(fill(styledCopy(chart), { x, y }, []));
    y += chart.height.baseVal.value;
  }
  for (const entry of part.querySelectorAll(".legend span")) {
    const room = entry.textContent.length * 6.6 + 32;
    if (x > margin && x + room > width) [x, y] = [margin, y + 18];
    const colour = getComputedStyle(entry.querySelector("rect")).fill;
    content.push(svg("rect", { x, y: y + 6, width: 10, height: 10, rx: 3, fill: colour }));
    content.push(svg("text", { x: x + 15, y: y + 15, fill: card.color, "font-size": 12 }, entry.textContent));
    x += room;
  }
  const height = Math.ceil(y + 34);
  const paper = svg("rect", { width, height, fill: card.backgroundColor });
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": card.fontFamily }, paper, content);
}

const pictureText = (part) => new XMLSerializer().serializeToString(picture(part));

const saveSvg = (part) => saveFile(`${part.id}.svg`, new Blob([pictureText(part)], { type: "image/svg+xml" }));

async function savePng(part) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(pictureText(part))}` });
  await image.decode();
  const zoom = Math.min(2, 16000 / image.height); // browsers refuse a larger canvas
  const canvas = html("canvas", { width: image.width * zoom, height: image.height * zoom });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => saveFile(`${part.id}.png`, blob));
}

// For the controls of a section that has a chart.
function saveButtons() {
  const button = (name, save) =>
    html("button", { "aria-label": `Save this chart as ${name}`, click: (event) => save(event.target.closest("section")) }, name);
  return html("div", { class: "switch saving" }, button("SVG", saveSvg), button("PNG", savePng));
}

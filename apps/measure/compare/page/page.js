// Draws the report from the data that `wattle compare` wrote into the page.

const byId = (id) => document.getElementById(id);
const embedded = (id) => JSON.parse(document.querySelector(`script#${id}`).textContent);
const data = embedded("data");
const settings = { megabits: data.megabits_per_second };

// Few schemes claim level 2 and none level 4, so they stand with their neighbours.
const levelGroups = [[1, 2], [3, 4], [5]];

function makeView() {
  const level = Number(byId("level").value);
  const group = levelGroups.find((levels) => levels.includes(level === 4 ? 5 : level));
  const all = data.runs
    .flatMap((run) => Object.entries(run.schemes).map(([name, scheme]) => ({ name, scheme, run })))
    .filter(({ scheme }) => scheme.level === 0 || group.includes(scheme.level));
  const entries = all.filter(({ run }) => !run.of_cluster);
  const order = distinct(entries.map(({ name }) => name));
  entries.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const unit = byId("unit").value;
  return {
    level, entries, unit, runs: data.runs, format: unit === "ns" ? asTime : asShort,
    signers: entries.filter(({ scheme }) => scheme.kind === "signature"),
    replicated: all.filter(({ run }) => run.of_cluster),
    kems: entries.filter(({ scheme }) => scheme.kind === "kem"),
  };
}

function draw() {
  const view = makeView();
  const standings = [...standingColours].filter(([name]) =>
    [...view.entries, ...view.replicated].some(({ scheme }) => scheme.standing === name));
  byId("key").replaceChildren(...(data.runs.length > 1 ? [] : standings).map(([name, colour]) =>
    element("span", { className: "swatch" }, element("i", { style: `background: ${colour}` }), name)));
  replaceWithCharts(byId("report"), adviceSection(view, data), sizeSection(view), speedSection(view),
    latencySection(view), memorySection(view), ledgerSection(view, settings), clusterSection(view), kemSection(view),
    vectorSection(view), publishedSection(view, embedded("studies")), notesSection(view));
}

// The level that was asked for, unless only higher ones were measured.
function firstLevel() {
  const levels = data.runs.flatMap((run) => Object.values(run.schemes).map((scheme) => scheme.level));
  const least = Math.min(...levels.filter((level) => level >= data.level));
  return least > 2 && least <= 5 && data.level !== 4 ? least : data.level;
}

function start() {
  data.runs.forEach((run, i) => { run.colour = palette[i % palette.length]; });
  byId("version").append(data.version);
  byId("machines").append(...data.runs.map((run) => paragraph(
    element("b", {}, run.label), `: ${run.cpu}, ${run.backend} back end, ${run.compiler}, Wattle ${run.version}, ${run.date}. `,
    run.noisy && element("span", { className: "alarm" }, "It was noisy: small differences in time mean nothing."))));
  const titles = new Map([[1, "1 and 2"], [2, "2"], [3, "3"], [4, "4"], [5, "5"]]);
  byId("level").append(...[...titles].filter(([level]) => level % 2 === 1 || level === data.level)
    .map(([level, title]) => element("option", { value: level, selected: level === firstLevel() }, title)));
  byId("level").addEventListener("change", draw);
  byId("unit").addEventListener("change", draw);
  draw();
}

start();

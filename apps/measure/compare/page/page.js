// Draws the report from the data that `wattle compare` or `wattle study` wrote into the page.

const byId = (id) => document.getElementById(id);
const embedded = (id) => JSON.parse(document.querySelector(`script#${id}`).textContent);
const data = embedded("data");
const controls = ["level", "bandwidth", "unit"].map(byId);

// Few schemes claim level 2 and none level 4, so they stand with their neighbours.
const levelGroups = [[1, 2], [3], [4, 5]];
// As many schemes as read well in one chart.
const FEW_SCHEMES = 12;

function makeView() {
  const showsAll = byId("level").value === "all";
  const level = showsAll ? 1 : Number(byId("level").value);
  const megabits = Number(byId("bandwidth").value);
  const picks = data.advice.filter((pick) => pick.level === level && [0, megabits].includes(pick.megabits_per_second));
  const named = new Set(picks.flatMap((pick) => pick.named));
  const group = levelGroups.find((levels) => levels.includes(level));
  const all = data.runs
    .flatMap((run) => Object.entries(run.schemes).map(([name, scheme]) => ({ name, scheme, run })))
    .filter(({ name, scheme }) => showsAll || data.names_schemes || named.has(name) || [0, ...group].includes(scheme.level));
  const entries = all.filter(({ run }) => !run.of_cluster);
  const order = distinct(entries.map(({ name }) => name));
  entries.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const unit = byId("unit").value;
  return {
    level, megabits, picks, entries, unit, runs: data.runs, format: unit === "ns" ? asTime : asShort,
    signers: entries.filter(({ scheme }) => scheme.kind === "signature"),
    replicated: all.filter(({ run }) => run.of_cluster),
    kems: entries.filter(({ scheme }) => scheme.kind === "kem"),
  };
}

function comparisonSections() {
  const view = makeView();
  const standings = [...standingColours].filter(([name]) =>
    [...view.entries, ...view.replicated].some(({ scheme }) => scheme.standing === name));
  byId("key").replaceChildren(...(data.runs.length > 1 ? [] : standings).map(([label, colour]) => swatch({ label, colour })));
  return [adviceSection(view, data), sizeSection(view), speedSection(view), latencySection(view), memorySection(view),
    ledgerSection(view), clusterSection(view), kemSection(view), vectorSection(view),
    publishedSection(view, embedded("studies")), notesSection(view)];
}

// Keeps the section that the reader is in, and how far into it they are, and what they have opened.
function draw() {
  const report = byId("report");
  const line = Math.max(0, document.querySelector("nav").getBoundingClientRect().bottom);
  const current = [...report.children].findLast((each) => each.getBoundingClientRect().top <= line + 1);
  const before = current?.getBoundingClientRect();
  const opened = [...report.querySelectorAll("details[open]")].map((each) => each.id);
  replaceWithCharts(report, ...(data.study ? studySections(data) : comparisonSections()));
  opened.forEach((id) => byId(id)?.setAttribute("open", ""));
  const after = current && byId(current.id)?.getBoundingClientRect();
  if (after) scrollBy(0, after.top - line + ((line - before.top) * after.height) / before.height);
}

// The level that was asked for, unless only higher ones were measured; or all, if few schemes are there.
function firstLevel() {
  const levels = new Map(data.runs.flatMap((run) => Object.entries(run.schemes).map(([name, { level }]) => [name, level])));
  if (data.level === 1 && (data.names_schemes || levels.size <= FEW_SCHEMES)) return "all";
  const least = Math.min(...[...levels.values()].filter((level) => level >= data.level));
  return String(least > 2 && least <= 5 && data.level !== 4 ? least : data.level);
}

// The address holds the settings, so that Back, a reload and a bookmark all bring back the same page.
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    const options = [...control.options];
    control.value = (options.find(({ value }) => value === asked.get(control.id)) ??
      options.find((option) => option.defaultSelected) ?? options[0]).value;
  }
  draw();
}

function writeAddress() {
  history.replaceState(null, "", `#${new URLSearchParams(controls.map(({ id, value }) => [id, value]))}`);
  draw();
}

// As much of the end of each path as tells the runs apart.
function nameRuns(runs) {
  const ending = ({ label }, parts) => label.split("/").slice(-parts).join("/");
  let parts = 1;
  while (parts < 50 && distinct(runs.map((run) => ending(run, parts))).length < distinct(runs.map((run) => run.label)).length) parts++;
  runs.forEach((run, i) => Object.assign(run, { name: ending(run, parts), colour: runs.length > 1 ? machineColours[i] : null }));
  anyMachine.colour = runs.length > 1 ? NEUTRAL : null;
}

function startComparison() {
  nameRuns(data.runs);
  byId("machines").append(...data.runs.map((run) => paragraph(
    element("b", {}, run.label), `: ${run.cpu}, ${run.backend} back end, ${run.compiler}, Wattle ${run.version}, ${run.date}. `,
    run.noisy && element("span", { className: "alarm" }, "It was noisy: small differences in time mean nothing."))));
  const offer = (id, titles, first) => byId(id).append(...titles.map(([value, title]) =>
    element("option", { value, defaultSelected: String(value) === first }, title)));
  offer("level", [["all", "All"], [1, "1 and 2"], [2, "2"], [3, "3"], [4, "4"], [5, "5"]]
    .filter(([level]) => level % 2 !== 0 || level === data.level), firstLevel());
  const links = distinct([data.megabits_per_second, ...data.advice.map((pick) => pick.megabits_per_second)]).filter((link) => link);
  offer("bandwidth", links.sort((a, b) => a - b).map((link) => [link, `${asCount(link)} Mbit/s`]), String(data.megabits_per_second));
  controls.forEach((control) => control.addEventListener("change", writeAddress));
  addEventListener("hashchange", readAddress);
  readAddress();
}

byId("version").append(data.version);
(data.study ? startStudy : startComparison)(data);
for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)"]) matchMedia(query).addEventListener("change", draw);

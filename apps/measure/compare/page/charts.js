// Charts. An entry is {name, scheme, run}: one scheme as one machine measured it.

const standingColours = new Map([
  ["standard", "#2b7a57"], ["pre-standard", "#2f6fb5"], ["superseded", "#b08a3c"],
  ["broken", "#b3261e"], ["classical", "#8b9490"], ["unknown", "#7a5aa6"],
]);
// Beside other machines a colour stands for the machine, so none of these is the green or red of a standing.
const machineColours = ["#3d7fd0", "#e08a1e", "#9a6fd0", "#1fa3b8", "#d06b9f", "#9a7b55", "#b5a51f", "#6f7fa0", "#a4502a"];
const NEUTRAL = "#8b9490";
// For figures that are the same on every machine.
const anyMachine = { name: "", colour: null };
const colourOf = ({ scheme, run }) => run.colour ?? standingColours.get(scheme.standing);

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.font.size = 11;
Chart.defaults.borderColor = "#8b949033";
// Legends are HTML, which wraps.
Chart.defaults.plugins.legend.display = false;
// A canvas has its own background, so that its text stays legible whatever recolours the page around it.
Chart.register({
  id: "paper",
  beforeDraw({ ctx, width, height }) {
    ctx.save();
    ctx.fillStyle = getComputedStyle(document.body).backgroundColor;
    ctx.fillRect(0, 0, width, height);
    ctx.restore();
  },
});

const chartName = ({ name, scheme }) => (scheme.standing === "broken" ? `${name} (broken)` : name);
const distinct = (values) => [...new Set(values)];

// An axis may take half of a chart, which on the narrowest phone leaves a label this many pixels.
const LABEL_WIDTH = 96;
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: "11px system-ui, sans-serif" });

function wrapped(name) {
  const lines = [""];
  for (const piece of name.match(/[^-/_ ]{1,9}[-/_ ]?|[-/_ ]/g) ?? []) {
    if (lines.at(-1) && ruler.measureText(lines.at(-1) + piece).width > LABEL_WIDTH) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

const swatch = ({ label, colour, dashed }) => element("span", { className: "swatch" },
  element("i", { style: `border: 2px ${dashed ? "dashed" : "solid"} ${colour}; background: ${dashed ? "none" : colour}` }), label);
const legendOf = (runs) => (runs.length > 1 ? runs.map(({ name, colour }) => ({ label: name, colour })) : []);

// A chart is drawn once its canvas is in the page and has a size.
function figure(title, remark, legend, height, configuration) {
  const canvas = element("canvas", { configuration });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${title}; a table holds the same figures`);
  return element("figure", {},
    element("figcaption", {}, title, remark && element("span", {}, ` · ${remark}`)),
    legend.length > 0 && element("div", { className: "legend" }, legend.map(swatch)),
    element("div", { className: "plot", style: `height: ${height}px` }, canvas));
}

function replaceWithCharts(parent, ...children) {
  Chart.defaults.color = getComputedStyle(document.body).color;
  parent.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas)?.destroy());
  parent.replaceChildren(...children.filter((child) => child));
  parent.querySelectorAll("canvas").forEach((canvas) => new Chart(canvas, canvas.configuration));
}

function logarithmicAxis(values, format, title) {
  const least = 10 ** Math.floor(Math.log10(Math.min(...values) / 1.2));
  const most = Math.max(...values) * 1.3;
  const steps = most / least > 25 ? [1] : [1, 2, 5];
  const isLabelled = ({ value }) =>
    steps.some((step) => Math.abs(value / 10 ** Math.floor(Math.log10(value) + 1e-9) - step) < 1e-6);
  return {
    type: "logarithmic", min: least, max: most, title: { display: Boolean(title), text: title },
    afterBuildTicks: (axis) => { axis.ticks = axis.ticks.filter(isLabelled); },
    ticks: { callback: format, maxRotation: 0 },
  };
}

// Writes beside each bar or point, passing over a label that would cover a mark or an earlier label.
function labelling(textOf, gap) {
  return {
    id: "labelling",
    afterDatasetsDraw(chart) {
      const { ctx } = chart;
      const taken = chart.config.type !== "scatter" ? [] : chart.data.datasets
        .flatMap((_, index) => chart.getDatasetMeta(index).data.map(({ x, y }) => ({ x: x - 5, y, width: 10 })));
      ctx.save();
      Object.assign(ctx, { font: "11px system-ui, sans-serif", fillStyle: Chart.defaults.color, textBaseline: "middle" });
      chart.data.datasets.forEach((set, index) => {
        if (!chart.isDatasetVisible(index)) return;
        chart.getDatasetMeta(index).data.forEach((mark, i) => {
          if (!set.data[i]) return;
          const text = marked(textOf(set.data[i]), set.estimates?.[i]);
          const width = ctx.measureText(text).width;
          const isFree = ([x, y]) => x >= chart.chartArea.left && x + width <= chart.width &&
            !taken.some((box) => x < box.x + box.width && box.x < x + width && Math.abs(box.y - y) < 10);
          const place = [0, -12, 12]
            .flatMap((down) => [[mark.x + gap, mark.y + down], [mark.x - gap - width, mark.y + down]]).find(isFree);
          if (!place) return;
          taken.push({ x: place[0], y: place[1], width });
          ctx.fillText(text, ...place);
        });
      });
      ctx.restore();
    },
  };
}

// One bar for each scheme and machine, the best first. That of an estimate is hollow.
function barChart(title, allEntries, valueOf, format, { moreIsBetter = false, keepsOrder = false, isEstimate = () => false } = {}) {
  const entries = allEntries.filter((entry) => valueOf(entry) > 0);
  if (entries.length === 0) return null;
  if (!keepsOrder) entries.sort((a, b) => (valueOf(a) - valueOf(b)) * (moreIsBetter ? -1 : 1));
  const names = distinct(entries.map(chartName));
  const runs = distinct(allEntries.map((entry) => entry.run)).filter((run) => entries.some((entry) => entry.run === run));
  const values = entries.map(valueOf);
  const isWide = Math.max(...values) > 25 * Math.min(...values);
  const datasets = runs.map((run) => {
    const own = names.map((name) => entries.find((entry) => entry.run === run && chartName(entry) === name));
    const estimates = own.map((entry) => Boolean(entry) && isEstimate(entry));
    const colours = own.map((entry) => (entry ? colourOf(entry) : NEUTRAL));
    return {
      label: run.name, estimates, borderColor: colours, borderWidth: 1.5, borderSkipped: false, maxBarThickness: 16,
      data: own.map((entry) => (entry ? valueOf(entry) : null)),
      backgroundColor: colours.map((colour, i) => (estimates[i] ? "transparent" : colour)),
    };
  });
  const lines = Math.max(runs.length, ...names.map((name) => wrapped(name).length));
  return figure(title, isWide && "log scale", legendOf(distinct(allEntries.map((entry) => entry.run))), names.length * (6 + 14 * lines) + 36, {
    type: "bar",
    data: { labels: names, datasets },
    options: {
      indexAxis: "y",
      layout: { padding: { right: 56 } },
      scales: {
        x: isWide ? logarithmicAxis(values, format)
          : { ticks: { callback: (value) => (value ? format(value) : "0"), maxTicksLimit: 4, maxRotation: 0 } },
        y: { grid: { display: false }, ticks: { autoSkip: false, callback: (index) => wrapped(names[index]) } },
      },
      plugins: { tooltip: { callbacks: { label: (item) => marked(format(item.raw), item.dataset.estimates[item.dataIndex]) } } },
    },
    plugins: [labelling(format, 4)],
  });
}

// An axis is {title, valueOf, format}.
function scatterChart(title, allEntries, x, y) {
  const entries = allEntries.filter((entry) => x.valueOf(entry) > 0 && y.valueOf(entry) > 0);
  if (entries.length === 0) return null;
  const runs = distinct(entries.map((entry) => entry.run));
  const datasets = runs.map((run) => {
    const own = entries.filter((entry) => entry.run === run);
    return {
      label: run.name,
      pointRadius: 5,
      data: own.map((entry) => ({ x: x.valueOf(entry), y: y.valueOf(entry), name: chartName(entry) })),
      backgroundColor: own.map(colourOf),
    };
  });
  const axis = ({ title: name, valueOf, format }) =>
    ({ ...logarithmicAxis(entries.map(valueOf), format, name), min: Math.min(...entries.map(valueOf)) / 1.5 });
  return figure(title, "lower left is better", legendOf(runs), 340, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: axis(x), y: axis(y) },
      plugins: { tooltip: { callbacks: { label: ({ raw }) => `${raw.name}: ${x.format(raw.x)}, ${y.format(raw.y)}` } } },
    },
    plugins: [labelling((point) => point.name, 8)],
  });
}

// A line is {label, values, colour, dashed}, with one value for each of `steps`.
function lineChart(title, steps, lines, format) {
  if (lines.length === 0) return null;
  const values = lines.flatMap((line) => line.values).filter((value) => value > 0);
  return figure(title, "log scale", lines, 300, {
    type: "line",
    data: {
      labels: steps,
      datasets: lines.map(({ label, values: data, colour, dashed }) => ({
        label, data, borderColor: colour, backgroundColor: dashed ? "transparent" : colour,
        borderDash: dashed ? [5, 4] : [], borderWidth: 2,
      })),
    },
    options: {
      scales: { y: logarithmicAxis(values, format) },
      plugins: { tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${format(item.raw)}` } } },
    },
  });
}

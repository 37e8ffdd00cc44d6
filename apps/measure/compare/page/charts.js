// Charts. An entry is {name, scheme, run}: one scheme as one machine measured it.

const standingColours = new Map([
  ["standard", "#2b7a57"], ["pre-standard", "#2f6fb5"], ["superseded", "#b08a3c"],
  ["broken", "#b3261e"], ["classical", "#8b9490"], ["unknown", "#7a5aa6"],
]);
const palette = ["#2b7a57", "#e08a1e", "#2f6fb5", "#7a5aa6", "#1fa3a8", "#c25b8f", "#6b5b45", "#94a31f", "#444"];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.font.size = 11;
Chart.defaults.color = "#3d4742";
Chart.defaults.borderColor = "#e9ede9";
Chart.defaults.plugins.legend.labels.boxWidth = 12;

const chartName = ({ name, scheme }) => (scheme.standing === "broken" ? `${name} (broken)` : name);
const distinct = (values) => [...new Set(values)];

// A chart is drawn once its canvas is in the page and has a size.
function figure(title, remark, height, configuration) {
  const canvas = element("canvas", { configuration });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${title}; a table holds the same figures`);
  return element("figure", {},
    element("figcaption", {}, title, remark && element("span", {}, ` · ${remark}`)),
    element("div", { className: "plot", style: `height: ${height}px` }, canvas));
}

function replaceWithCharts(parent, ...children) {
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
      Object.assign(ctx, { font: "11px system-ui, sans-serif", fillStyle: "#1d2521", textBaseline: "middle" });
      chart.data.datasets.forEach((set, index) => {
        if (!chart.isDatasetVisible(index)) return;
        chart.getDatasetMeta(index).data.forEach((mark, i) => {
          if (!set.data[i]) return;
          const text = textOf(set.data[i]);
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

// One bar for each scheme and machine, the best first.
function barChart(title, allEntries, valueOf, format, { moreIsBetter = false } = {}) {
  const entries = allEntries.filter((entry) => valueOf(entry) > 0);
  if (entries.length === 0) return null;
  entries.sort((a, b) => (valueOf(a) - valueOf(b)) * (moreIsBetter ? -1 : 1));
  const names = distinct(entries.map(chartName));
  const runs = distinct(allEntries.map((entry) => entry.run));
  const values = entries.map(valueOf);
  const isWide = Math.max(...values) > 25 * Math.min(...values);
  const datasets = runs.map((run) => {
    const own = names.map((name) => entries.find((entry) => entry.run === run && chartName(entry) === name));
    return {
      label: run.label,
      data: own.map((entry) => (entry ? valueOf(entry) : null)),
      backgroundColor: runs.length > 1 ? run.colour : own.map((entry) => standingColours.get(entry.scheme.standing)),
    };
  });
  const height = names.length * (6 + 14 * runs.length) + (runs.length > 1 ? 70 : 36);
  return figure(title, isWide && "log scale", height, {
    type: "bar",
    data: { labels: names, datasets },
    options: {
      indexAxis: "y",
      layout: { padding: { right: 48 } },
      scales: {
        x: isWide ? logarithmicAxis(values, format)
          : { ticks: { callback: (value) => (value ? format(value) : "0"), maxTicksLimit: 4, maxRotation: 0 } },
        y: { grid: { display: false }, ticks: { autoSkip: false } },
      },
      plugins: {
        legend: { display: runs.length > 1 },
        tooltip: { callbacks: { label: (item) => format(item.raw) } },
      },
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
      label: run.label,
      pointRadius: 5,
      data: own.map((entry) => ({ x: x.valueOf(entry), y: y.valueOf(entry), name: chartName(entry) })),
      backgroundColor: runs.length > 1 ? run.colour : own.map((entry) => standingColours.get(entry.scheme.standing)),
    };
  });
  const axis = ({ title: name, valueOf, format }) =>
    ({ ...logarithmicAxis(entries.map(valueOf), format, name), min: Math.min(...entries.map(valueOf)) / 1.5 });
  return figure(title, "lower left is better", 340, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: axis(x), y: axis(y) },
      plugins: {
        legend: { display: runs.length > 1 },
        tooltip: { callbacks: { label: ({ raw }) => `${raw.name}: ${x.format(raw.x)}, ${y.format(raw.y)}` } },
      },
    },
    plugins: [labelling((point) => point.name, 8)],
  });
}

// A line is {label, values, colour, dashed}, with one value for each of `steps`.
function lineChart(title, steps, lines, format) {
  if (lines.length === 0) return null;
  const values = lines.flatMap((line) => line.values).filter((value) => value > 0);
  return figure(title, "log scale", 300 + 8 * lines.length, {
    type: "line",
    data: {
      labels: steps,
      datasets: lines.map(({ label, values: data, colour, dashed }) => ({
        label, data, borderColor: colour, backgroundColor: dashed ? "#fff" : colour,
        borderDash: dashed ? [5, 4] : [], borderWidth: 2,
      })),
    },
    options: {
      scales: { y: logarithmicAxis(values, format) },
      plugins: { tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${format(item.raw)}` } } },
    },
  });
}

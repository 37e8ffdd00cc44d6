// The page of one study. Its data is what `wattle study --json` prints.

function startStudy(study) {
  document.title = `${study.title} · Wattle`;
  document.querySelector("h1").textContent = study.title;
  document.querySelector("nav").hidden = true;
  byId("machines").append(paragraph(element("b", {}, "Published"), `: ${study.source}.`),
    paragraph(element("b", {}, "Here"), `: ${study.machine.cpu}, ${study.backend} back end, ${study.compiler}, ${study.date}. `,
      study.noisy && element("span", { className: "alarm" }, "It was noisy: small differences in time mean nothing.")));
  draw();
}

function studyTable({ name, title, columns, rows, charts }) {
  const formats = { ns: asTime, cycles: asCount, bytes: asCount, count: asCount, ratio: asRatio, text: (text) => text ?? "–" };
  const chartFormats = { ...formats, cycles: asShort, bytes: asBytes };
  const [label, ...figures] = columns;
  const chart = (group) => {
    const series = group.columns.map((field, i) =>
      ({ ...figures.find((column) => column.name === field), colour: machineColours[i] }));
    const entries = series.flatMap((column) => {
      const run = { name: column.heading, colour: column.colour };
      return rows.map((row) => ({ name: row[label.name], scheme: {}, run, value: row[column.name] }));
    });
    return barChart(group.title, entries, (entry) => entry.value, chartFormats[series[0].unit], { keepsOrder: true });
  };
  return section(name, title, "", grid(charts.map(chart)), table(columns.map((column) =>
    [column.heading, (row) => formats[column.unit](row[column.name]), column.unit === "text" ? "text long" : ""]), rows));
}

const studySections = (study) => [...study.tables.map(studyTable),
  element("section", { id: "method" }, element("h2", {}, "Differences in method"), list(study.differences))];

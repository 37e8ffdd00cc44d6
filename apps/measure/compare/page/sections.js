// The sections of the report. A view is {entries, signers, kems, replicated, runs, level, unit, format}.

const operationNames = new Map([
  ["keygen", "Key generation"], ["sign", "Signing"], ["verify", "Verification"],
  ["encap", "Encapsulation"], ["decap", "Decapsulation"],
]);
const steps = [["Key generation", "keygen"], ["Signing or encapsulation", "sign", "encap"],
  ["Verification or decapsulation", "verify", "decap"]];
const timesOf = (entry, operation) => entry.scheme.times?.[operation] ?? {};
const sentBytes = ({ scheme }) => scheme.mean_signature_bytes ?? scheme.signature_bytes ?? scheme.ciphertext_bytes;
const totalBytes = (entry) => entry.scheme.public_key_bytes + sentBytes(entry);

// Sizes are the same on every machine.
const onceEach = (entries) => entries.filter((entry, i) => entries.findIndex(({ name }) => name === entry.name) === i);

function schemeTable(view, entries, columns) {
  const rows = entries.filter((entry) => columns.some(([, cell]) => cell(entry) !== "–"));
  const machine = ["Machine", (entry) => entry.run.label, "text"];
  return table([["Scheme", (entry) => nameWithTags(entry.name, entry.scheme)],
    ...(view.runs.length > 1 ? [machine] : []), ...columns], rows);
}

function timeColumns(operations) {
  return operations.flatMap((operation) => [
    [operationNames.get(operation), (entry) => asTime(timesOf(entry, operation).ns)],
    ["cycles", (entry) => asShort(timesOf(entry, operation).cycles), "faint"],
  ]);
}

function timeCharts(view, entries, operations) {
  return grid(operations.map((operation) =>
    barChart(operationNames.get(operation), entries, (entry) => timesOf(entry, operation)[view.unit], view.format)));
}

function adviceSection(view, data) {
  const titles = { ledger: "Ledger", firmware: "Firmware", handshake: "Handshake", realtime: "Real time" };
  // The advice is written for a terminal.
  const typeset = (text) => text.replace(/(\d) us\b/g, "$1\u00a0µs");
  const isAsked = (pick) => pick.use === data.use;
  const card = (pick) => element("div", { className: isAsked(pick) ? "card asked" : "card" },
    element("h3", {}, titles[pick.use], pick.use === "handshake" && (pick.kind === "kem" ? ": KEM" : ": signature")),
    element("p", { className: "pick" }, pick.scheme ? [pick.scheme, tag(pick.standing)] : "None here fits"),
    paragraph(typeset(pick.figures)),
    element("details", { open: isAsked(pick) || !pick.scheme },
      element("summary", {}, pick.scheme ? "Reasons and trade-off" : "Why not"),
      list([...pick.reasons, ...pick.trade_offs].map(typeset))));
  const picks = data.advice.filter((pick) => pick.level === view.level).sort((a, b) => isAsked(b) - isAsked(a));
  return section("advice", "Which to choose",
    `Among schemes of level ${view.level} or more, from the figures of ${view.runs[0].label} and each scheme's ` +
    `standing, with a link of ${data.megabits_per_second} Mbit/s.`,
    element("div", { className: "grid picks" }, picks.map(card)));
}

function sizeSection(view) {
  const entries = onceEach(view.signers);
  return section("sizes", "Size",
    "A verifier needs a public key and a signature. Where lengths vary, the total counts the mean signature " +
    "if that was measured, and otherwise the largest.",
    grid(barChart("Public key and signature", entries.map((entry) => ({ ...entry, run: view.runs[0] })), totalBytes, asBytes),
      scatterChart("Size against verification", view.signers,
        { title: "public key and signature", valueOf: totalBytes, format: asBytes },
        { title: "verification", valueOf: (entry) => timesOf(entry, "verify")[view.unit], format: view.format })),
    schemeTable({ runs: [] }, entries, [
      ["Level", ({ scheme }) => asCount(scheme.level)],
      ["Public key, bytes", ({ scheme }) => asCount(scheme.public_key_bytes)],
      ["Secret key", ({ scheme }) => asCount(scheme.secret_key_bytes)],
      ["Signature", (entry) => asCount(sentBytes(entry))],
      ["at most", ({ scheme }) => asCount(scheme.signature_bytes), "faint"],
      ["Key and signature", (entry) => asCount(totalBytes(entry))],
    ]));
}

function speedSection(view) {
  const operations = ["keygen", "sign", "verify"];
  const time = (operation) => (entry) => asTime(timesOf(entry, operation).ns);
  return section("speed", "Speed",
    "From raw key bytes, on one thread, with 32-byte messages. Each chart has its own scale. Work that retries " +
    "is given by its mean, the rest by its median. Stateful signing is without the disk write that reserves a leaf.",
    timeCharts(view, view.signers, operations),
    schemeTable(view, view.signers, [...timeColumns(operations), ["Signing, prepared key", time("sign-prepared")],
      ["Verification, prepared key", time("verify-prepared")], ["Verification in a batch", time("verify-batch")]]));
}

function latencySection(view) {
  const ranks = [["10%", "p10_ns"], ["Median", "p50_ns"], ["90%", "p90_ns"], ["99%", "p99_ns"], ["99.9%", "p999_ns"]];
  const ways = [["sign", "raw key"], ["sign-prepared", "prepared key"], ["sign-online", "online, from a pool"]];
  const rows = view.signers.flatMap((entry) => ways.filter(([operation]) => timesOf(entry, operation).ns)
    .map(([operation, way]) => ({ ...entry, way, times: timesOf(entry, operation) })));
  const pooled = view.signers.filter((entry) => timesOf(entry, "sign-online").ns && entry.scheme.standing !== "superseded");
  const lines = pooled.flatMap((entry, i) => ["sign", "sign-online"].map((operation) => ({
    label: [chartName(entry), operation === "sign" ? "ordinary" : "online", view.runs.length > 1 && entry.run.label]
      .filter((part) => part).join(", "),
    values: ranks.map(([, field]) => timesOf(entry, operation)[field] ?? null),
    colour: palette[i % palette.length],
    dashed: operation === "sign",
  })));
  return section("latency", "Signing latency",
    "How long a signature takes once its message is there. Online signing draws on work done in idle time. " +
    "With under 100 samples the 99th percentile is just the slowest one.",
    grid(barChart("99th percentile, raw key", view.signers, (entry) => timesOf(entry, "sign").p99_ns, asTime),
      lineChart("Ordinary against online, by percentile", ranks.map(([name]) => name), lines, asTime)),
    schemeTable(view, rows, [
      ["Signing", (row) => row.way, "text"],
      ...ranks.map(([name, field]) => [name, (row) => asTime(row.times[field])]),
      ["Samples", (row) => asCount(row.times.samples), "faint"],
      ["Offline work", (row) => asTime(row.times.offline_ns)],
      ["Pool memory each", (row) => asBytes(row.times.pool_bytes)],
      ["Sustained a second", (row) => asCount(row.times.sustainable_per_second)],
    ]));
}

function memorySection(view) {
  const stack = (operation) => ({ scheme }) => scheme[`${operation}_stack_bytes`];
  return section("memory", "Memory",
    "The stack that one call from raw key bytes used on this back end, and the size of a prepared key.",
    grid(barChart("Stack for signing", view.signers, stack("sign"), asBytes),
      barChart("Stack for verification", view.signers, stack("verify"), asBytes),
      barChart("Prepared secret key", view.signers, ({ scheme }) => scheme.prepared_secret_bytes, asBytes)),
    schemeTable(view, view.entries, [
      ...steps.map(([title, ...operations]) => [`Stack: ${title.toLowerCase()}`,
        (entry) => asBytes(operations.map((operation) => stack(operation)(entry)).find((bytes) => bytes))]),
      ["Prepared public key", ({ scheme }) => asBytes(scheme.prepared_public_bytes)],
      ["Prepared secret key", ({ scheme }) => asBytes(scheme.prepared_secret_bytes)],
    ]));
}

// A figure of a block, for 1,000 transactions.
function ofBlock(entry, layout, field) {
  const block = entry.scheme.ledger?.[layout];
  return (block?.[field] * 1000) / block?.transactions;
}

function ledgerFigures(view, megabits) {
  const byLink = (entry) => (megabits * 1e6 * 1000) / (8 * ofBlock(entry, "compact", "block_bytes"));
  const byCore = (entry) => 1e12 / ofBlock(entry, "compact", "validate_ns");
  const basis = ({ scheme }) => {
    const block = scheme.ledger?.compact;
    if (!block) return "–";
    if (block.estimated) return "estimate: sizes, and signatures alone";
    return `${asCount(block.transactions)} from ${asCount(block.senders)} senders, ${block.threads > 1 ? `${block.threads} threads` : "one thread"}`;
  };
  return [
    grid(barChart("Compact block", view.signers, (entry) => ofBlock(entry, "compact", "block_bytes"), asBytes),
      barChart("Validation", view.signers, (entry) => ofBlock(entry, "compact", "validate_ns"), asTime),
      barChart(`Transactions a second at ${megabits} Mbit/s`, view.signers,
        (entry) => Math.min(byLink(entry), byCore(entry)), asShort, { moreIsBetter: true })),
    schemeTable(view, view.signers, [
      ["Compact block", (entry) => asBytes(ofBlock(entry, "compact", "block_bytes"))],
      ["Full-keys block", (entry) => asBytes(ofBlock(entry, "full-keys", "block_bytes"))],
      ["Validation", (entry) => asTime(ofBlock(entry, "compact", "validate_ns"))],
      ["with cached keys", (entry) => asTime(ofBlock(entry, "compact", "validate_cached_ns"))],
      ["Refusing a signature", ({ scheme }) => asTime(scheme.ledger?.compact?.refuse_ns)],
      ["A second, by the link", (entry) => asCount(byLink(entry))],
      ["by validation", (entry) => asCount(byCore(entry))],
      ["Transactions run", basis, "text faint"],
    ]),
  ];
}

function ledgerSection(view, settings) {
  const figures = element("div", {}, ledgerFigures(view, settings.megabits));
  const link = element("input", { id: "bandwidth", type: "number", min: 0.001, step: "any", value: settings.megabits });
  link.addEventListener("input", () => {
    if (!(link.valueAsNumber > 0)) return;
    settings.megabits = link.valueAsNumber;
    replaceWithCharts(figures, ...ledgerFigures(view, settings.megabits));
  });
  return section("ledger", "In a ledger",
    "A block of 1,000 payments; a smaller one is scaled up. A compact block leaves out keys that the chain knows, " +
    "and a full-keys block carries both parties' keys in every payment. Throughput is the lesser of what the " +
    "link carries and what validation keeps up with.",
    paragraph(element("label", {}, "Link ", link, " Mbit/s")), figures);
}

function clusterSection(view) {
  const figure = (name) => ({ scheme }) => scheme.cluster?.[name];
  const column = (title, name, format, style) => [title, (entry) => format(figure(name)(entry)), style];
  const moved = (entry) => ["upload", "download", "peer"].reduce((sum, way) => sum + (figure(`${way}_bytes`)(entry) ?? 0), 0);
  return section("cluster", "On ledger nodes",
    "Nodes that etcd keeps in step, all on one machine. Latency runs from the sending of one payment until every " +
    "node has stored its block. Bytes and costs are for each transaction, lost races included in the bytes moved.",
    grid(barChart("Committed a second", view.replicated, figure("transactions_per_second"), asShort, { moreIsBetter: true }),
      barChart("Median latency", view.replicated, figure("latency_p50_ns"), asTime),
      barChart("Bytes moved", view.replicated, moved, asBytes)),
    schemeTable(view, view.replicated, [
      column("Committed a second", "transactions_per_second", asCount),
      column("Median latency", "latency_p50_ns", asTime),
      column("slowest", "latency_most_ns", asTime, "faint"),
      column("In a block", "transaction_bytes", asBytes),
      column("To etcd", "upload_bytes", asBytes),
      column("From etcd", "download_bytes", asBytes),
      column("Within etcd", "peer_bytes", asBytes),
      column("Building", "build_ns", asTime),
      column("Upload", "upload_ns", asTime),
      column("Download", "download_ns", asTime),
      column("Validation", "check_ns", asTime),
      column("Storing", "store_ns", asTime),
      column("Transactions run", "transactions", asCount, "faint"),
      column("Nodes", "nodes", asCount, "faint"),
    ]));
}

function kemSection(view) {
  const operations = ["keygen", "encap", "decap"];
  return section("kems", "Key encapsulation", "From raw key bytes, on one thread.",
    timeCharts(view, view.kems, operations),
    schemeTable(view, view.kems, [
      ["Public key, bytes", ({ scheme }) => asCount(scheme.public_key_bytes)],
      ["Secret key", ({ scheme }) => asCount(scheme.secret_key_bytes)],
      ["Ciphertext", (entry) => asCount(sentBytes(entry))],
      ["Key and ciphertext", (entry) => asCount(totalBytes(entry))],
      ...timeColumns(operations),
    ]));
}

function vectorSection(view) {
  const portable = (entry, operations) => operations.map((name) => entry.scheme.portable?.[name]?.ns).find((ns) => ns);
  const gain = (operations) => (entry) =>
    portable(entry, operations) / operations.map((name) => timesOf(entry, name).ns).find((ns) => ns);
  return section("vector", "Portable against vector code",
    "How many times as fast the vector back end is. The portable code is what a processor without it would run.",
    grid(steps.map(([title, ...operations]) => barChart(title, view.entries, gain(operations), asRatio, { moreIsBetter: true }))),
    schemeTable(view, view.entries, steps.flatMap(([title, ...operations]) => [
      [`${title}, portable`, (entry) => asTime(portable(entry, operations))],
      ["gain", (entry) => asRatio(gain(operations)(entry)), "faint"],
    ])));
}

// `ours` is a path to a figure of the scheme, or a block's layout and field.
function publishedSection(view, studies) {
  const formats = { cycles: asShort, bytes: asBytes, exact: asCount, ns: asTime };
  const ourFigure = (run, row) => {
    const scheme = run.schemes[row.beside ?? row.scheme];
    const [first, ...rest] = row.ours ?? [];
    if (!scheme || !first) return undefined;
    return first === "ledger" ? ofBlock({ scheme }, ...rest) : rest.reduce((at, name) => at?.[name], scheme[first]);
  };
  const study = ({ title, machine, remark, rows }) => [
    element("h3", {}, title),
    element("p", { className: "faint" }, `Another machine: ${machine}. `, remark),
    table([
      ["Scheme", (row) => [row.scheme, row.broken && tag("broken")]],
      ["Figure", (row) => row.figure, "text"],
      ["Published", (row) => formats[row.unit](row.value)],
      ...view.runs.map((run) => [`Wattle, ${run.label}`, (row) => formats[row.unit](ourFigure(run, row))]),
    ], rows),
  ];
  return section("published", "Published figures, from other machines",
    "Other processors and other code: these give scale, and are no like-for-like comparison of speed.",
    element("div", { className: "grid studies" }, studies.map((each) => element("div", {}, study(each)))));
}

function notesSection(view) {
  const notes = view.runs.flatMap((run) => run.notes.map((note) => `${run.label}: ${note}.`));
  return notes.length > 0 && element("section", { id: "notes" }, element("h2", {}, "Notes on the measurements"), list(notes));
}

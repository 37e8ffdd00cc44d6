// The sections of the report. A view is {entries, signers, kems, replicated, runs, picks, level, megabits, unit, format}.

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
  const machine = ["Machine", (entry) => entry.run.name, "text"];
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

const glossary = [
  ["Levels 1, 3 and 5", "NIST's categories: breaking the scheme is at least as hard as finding a key of AES-128, -192 or -256. " +
    "Level 2 is as hard as a collision of SHA-256. Take level 3 unless a rule asks for 5, or every byte counts."],
  ["standard", "It is final, so other programs can read its keys and signatures."],
  ["pre-standard", "It was chosen for a standard that is not out yet, and that may differ from it."],
  ["superseded", "It is an earlier form of a standard, and does not work with that standard. It is never advised."],
  ["broken", "An attack is known. It is here only to reproduce a study."],
  ["classical", "A quantum computer would break it. It is here for scale."],
  ["stateful", "A key makes a fixed number of signatures, and must count them. A copy of the key that signs gives it away."],
];

function adviceSection(view, data) {
  const titles = { ledger: "Ledger", firmware: "Firmware", handshake: "Handshake", realtime: "Real time" };
  // The advice is written for a terminal.
  const typeset = (text) => text.replace(/(\d) us\b/g, "$1\u00a0µs");
  const isAsked = (pick) => pick.use === data.use;
  const tags = (pick) => element("span", { className: "tags" }, tag(pick.standing),
    view.runs[0].schemes[pick.scheme].stateful && tag("stateful"));
  const card = (pick) => element("div", { className: isAsked(pick) ? "card asked" : "card" },
    element("h3", {}, titles[pick.use], pick.use === "handshake" && (pick.kind === "kem" ? ": KEM" : ": signature")),
    element("p", { className: "pick" }, pick.scheme ? [pick.scheme, tags(pick)] : "None here fits"),
    paragraph(typeset(pick.figures)),
    pick.cautions.map((text) => element("p", { className: "caution" }, typeset(text))),
    element("details", { id: `why-${pick.use}-${pick.kind}`, open: isAsked(pick) || !pick.scheme },
      element("summary", {}, pick.scheme ? "Reasons and trade-off" : "Why not"),
      list([...pick.reasons, ...pick.trade_offs].map(typeset))));
  const order = (pick) => (isAsked(pick) ? -1 : Object.keys(titles).indexOf(pick.use));
  return section("advice", "Which to choose",
    `Among schemes of level ${view.level} or more, from the figures of ${view.runs[0].name} and each scheme's ` +
    `standing, with a link of ${asCount(view.megabits)} Mbit/s. Every scheme named here is in the tables below, whatever its level.`,
    element("div", { className: "grid picks" }, view.picks.toSorted((a, b) => order(a) - order(b)).map(card)),
    element("details", { id: "glossary" }, element("summary", {}, "What the levels and standings mean"),
      element("dl", {}, glossary.flatMap(([term, meaning]) => [element("dt", {}, term), element("dd", {}, meaning)]))));
}

function sizeSection(view) {
  const entries = onceEach(view.signers);
  return section("sizes", "Size",
    "A verifier needs a public key and a signature. Where lengths vary, the total counts the mean signature " +
    "if that was measured, and otherwise the largest.",
    grid(barChart("Public key and signature", entries.map((entry) => ({ ...entry, run: anyMachine })), totalBytes, asBytes),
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
  // A chart for each of a few schemes, the advised one first, so that none has more than six lines.
  const isAdvised = ({ name }) => view.picks.some((pick) => pick.use === "realtime" && pick.scheme === name);
  const pooled = view.signers.filter((entry) => timesOf(entry, "sign-online").ns && entry.scheme.standing !== "superseded")
    .sort((a, b) => isAdvised(b) - isAdvised(a));
  const lines = (name) => pooled.filter((entry) => entry.name === name).slice(0, 3)
    .flatMap((entry) => ["sign", "sign-online"].map((operation) => ({
      label: [operation === "sign" ? "ordinary" : "online", view.runs.length > 1 && entry.run.name].filter((part) => part).join(", "),
      values: ranks.map(([, field]) => timesOf(entry, operation)[field] ?? null),
      colour: colourOf(entry),
      dashed: operation === "sign",
    })));
  const percentileCharts = onceEach(pooled).slice(0, 2)
    .map((entry) => lineChart(`${chartName(entry)}, by percentile`, ranks.map(([name]) => name), lines(entry.name), asTime));
  return section("latency", "Signing latency",
    "How long a signature takes once its message is there. Online signing draws on work done in idle time. " +
    "With under 100 samples the 99th percentile is just the slowest one.",
    grid(barChart("99th percentile, raw key", view.signers, (entry) => timesOf(entry, "sign").p99_ns, asTime),
      percentileCharts),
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

// Whether a block was worked out from sizes and signatures, or scaled up from a smaller one.
function isEstimate(entry, layout) {
  const block = entry.scheme.ledger?.[layout];
  return Boolean(block?.estimated) || block?.transactions < 1000;
}

function ledgerSection(view) {
  const wasRun = (layout) => view.signers.some(({ scheme }) => scheme.ledger?.[layout] && !scheme.ledger[layout].estimated);
  const layout = wasRun("full-keys") && !wasRun("compact") ? "full-keys" : "compact";
  const byLink = (entry) => (view.megabits * 1e6 * 1000) / (8 * ofBlock(entry, layout, "block_bytes"));
  const byCore = (entry) => 1e12 / ofBlock(entry, layout, "validate_ns");
  const estimates = { isEstimate: (entry) => isEstimate(entry, layout) };
  const column = (title, ofLayout, field, format) =>
    [title, (entry) => marked(format(ofBlock(entry, ofLayout, field)), isEstimate(entry, ofLayout))];
  const basis = ({ scheme }) => {
    const block = scheme.ledger?.[layout];
    if (!block) return "–";
    if (block.estimated) return "estimate: sizes, and signatures alone";
    return `${asCount(block.transactions)} from ${asCount(block.senders)} senders, ${block.threads > 1 ? `${block.threads} threads` : "one thread"}`;
  };
  return section("ledger", "In a ledger",
    "A block of 1,000 payments. A compact block leaves out keys that the chain knows, and a full-keys block carries both " +
    "parties' keys in every payment. A hollow bar or ≈ marks an estimate: from sizes and signatures alone, or scaled up from " +
    "a smaller block. The rate is a ceiling: the lesser of what the link carries once, and what validation keeps up with. " +
    "Nodes around etcd reach less, since a block goes up one link and down another, as base64.",
    grid(barChart(`Size, ${layout}`, view.signers, (entry) => ofBlock(entry, layout, "block_bytes"), asBytes, estimates),
      barChart(`Validation, ${layout}`, view.signers, (entry) => ofBlock(entry, layout, "validate_ns"), asTime, estimates),
      barChart(`Transactions a second at ${asCount(view.megabits)} Mbit/s`, view.signers,
        (entry) => Math.min(byLink(entry), byCore(entry)), asShort, { ...estimates, moreIsBetter: true })),
    schemeTable(view, view.signers, [
      column("Compact block", "compact", "block_bytes", asBytes),
      column("Full-keys block", "full-keys", "block_bytes", asBytes),
      column("Validation, compact", "compact", "validate_ns", asTime),
      column("Validation, full keys", "full-keys", "validate_ns", asTime),
      column(`With cached keys, ${layout}`, layout, "validate_cached_ns", asTime),
      ["Refusing a signature", ({ scheme }) => asTime(scheme.ledger?.[layout]?.refuse_ns)],
      ["A second, by the link", (entry) => asCount(byLink(entry))],
      ["by validation", (entry) => marked(asCount(byCore(entry)), isEstimate(entry, layout))],
      ["Transactions run", basis, "text faint"],
    ]));
}

function clusterSection(view) {
  const figure = (name) => ({ scheme }) => scheme.cluster?.[name];
  const column = (title, name, format, style) => [title, (entry) => format(figure(name)(entry)), style];
  const moved = (entry) => ["upload", "download", "peer"].reduce((sum, way) => sum + (figure(`${way}_bytes`)(entry) ?? 0), 0);
  return section("cluster", "On ledger nodes",
    "Nodes that form a star around etcd, all on one machine. Latency runs from the sending of one payment until every " +
    "node has stored its block. Bytes and costs are for each transaction, lost races included in the bytes moved.",
    grid(barChart("Committed a second", view.replicated, figure("transactions_per_second"), asShort, { moreIsBetter: true }),
      barChart("Median latency", view.replicated, figure("latency_p50_ns"), asTime),
      barChart("A block to all nodes", view.replicated, figure("propagation_ns"), asTime),
      barChart("Bytes moved", view.replicated, moved, asBytes)),
    schemeTable(view, view.replicated, [
      column("Committed a second", "transactions_per_second", asCount),
      column("Median latency", "latency_p50_ns", asTime),
      column("slowest", "latency_most_ns", asTime, "faint"),
      column("A block to all nodes", "propagation_ns", asTime),
      column("by the formula", "predicted_propagation_ns", asTime, "faint"),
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
      column("Link delay", "delay_ns", asTime, "faint"),
      column("Link, Mbit/s", "megabits_per_second", asCount, "faint"),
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
  // A run on the portable back end has no figure for vector code, and its own are the portable ones.
  const ourFigure = (run, row) => {
    const scheme = run.schemes[row.beside ?? row.scheme];
    const [first, ...rest] = row.ours;
    const isPortable = run.backend === "portable";
    if (!scheme || (row.vector && isPortable)) return "–";
    if (first === "ledger") return marked(formats[row.unit](ofBlock({ scheme }, ...rest)), isEstimate({ scheme }, rest[0]));
    return formats[row.unit](rest.reduce((at, name) => at?.[name], scheme[first === "portable" && isPortable ? "times" : first]));
  };
  const study = ({ title, study: name, machine, remark, rows }) => [
    element("h3", {}, title),
    element("p", { className: "faint" }, `Another machine: ${machine}. `, remark, " ",
      element("code", {}, `wattle study ${name}`), " runs it here."),
    table([
      ["Scheme", (row) => [row.scheme, row.broken && tag("broken")]],
      ["Figure", (row) => row.figure, "text"],
      ["Published", (row) => formats[row.unit](row.value)],
      ...view.runs.map((run) => [`Wattle, ${run.name}, ${run.backend}`, (row) => ourFigure(run, row)]),
    ], rows),
  ];
  return section("published", "Published figures, from other machines",
    "Other processors and other code: these give scale, and are no like-for-like comparison of speed.",
    element("div", { className: "grid studies" }, studies.map((each) => element("div", {}, study(each)))));
}

function notesSection(view) {
  const notes = view.runs.flatMap((run) => run.notes.map((note) => `${run.name}: ${note}.`));
  return notes.length > 0 && element("section", { id: "notes" }, element("h2", {}, "Notes on the measurements"), list(notes));
}

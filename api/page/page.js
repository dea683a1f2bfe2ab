// Draws the JSON of a diff or of a comparison. Names only ever become text nodes.
"use strict";

const ROW_PIXELS = 26;
const byId = (id) => document.getElementById(id);
const [report, { graphs }] = JSON.parse(byId("data").textContent);

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Control characters and those that turn the text's direction would hide a name.
const visible = (text) =>
  String(text).replace(/[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);
const shortened = (text, most) => (text.length > most ? `\u2026${text.slice(1 - most)}` : text);
const figure = (number) => (number === 0 ? "0" : number.toPrecision(3));

function indexGraph(graph) {
  graph.producers = new Map();
  graph.readers = new Map();
  graph.byName = new Map();
  graph.nodes.forEach((node, place) => {
    node.place = place;
    for (const value of [...node.in, ...node.weights]) {
      if (!graph.readers.has(value)) graph.readers.set(value, []);
      graph.readers.get(value).push(node);
      if (!graph.byName.has(graph.values[value])) graph.byName.set(graph.values[value], node);
    }
    for (const value of node.out) {
      graph.producers.set(value, node);
      graph.byName.set(graph.values[value], node);
    }
  });
}

// A view has rows, each with a `graph`, a `node` and a `mood`; and says how to show them.
function comparisonView() {
  const isModule = report.is_module;
  const rows = report.tensors.map((tensor, place) => ({
    ...tensor,
    place: place + 1,
    graph: graphs[0],
    // A PyTorch module has no graph to show, so the page has the second model's twice.
    node: graphs[0].byName.get(isModule ? tensor.other : tensor.name),
    nodeName: tensor.node,
    mood: tensor.agrees ? "good" : "bad",
    verdict: tensor.agrees ? "agrees" : "differs",
  }));
  const relative = (decibels) => (decibels === null ? null : 10 ** (-decibels / 20));
  const first = rows.find((row) => !row.agrees);
  const noise = (row) => relative(row.own_snr_db) ?? 0;
  const worst = first ?? rows.reduce((a, b) => (noise(b) > noise(a) ? b : a), rows[0]);
  return {
    rows,
    first: worst,
    isBad: !report.agrees,
    verdict: report.summary[0].toUpperCase() + report.summary.slice(1),
    summary: visible(report.why),
    columns: [
      { title: "#", key: "place", width: 6, show: String },
      { title: "Tensor", key: "name", width: 14 },
      { title: "Node", key: "nodeName", width: 10 },
      { title: "Module", key: "module", width: 14 },
      { title: "In the other", key: "other", width: 10 },
      { title: "Operator", key: "op", width: 8 },
      { title: "Largest error", key: "max_error", width: 12, show: figure },
      { title: "SNR, dB", key: "snr_db", width: 8, show: (n) => n.toFixed(1) },
      { title: "Cosine", key: "cosine", width: 8, show: (n) => n.toFixed(5) },
      { title: "Own error", key: "own_max_error", width: 9, show: figure },
      { title: "Own SNR", key: "own_snr_db", width: 8, show: (n) => n.toFixed(1) },
      { title: "Verdict", key: "verdict", width: 7 },
      ...(rows.some((row) => row.signature) ? [{ title: "Signature", key: "signature", width: 8 }] : []),
    ],
    plot: {
      title: "Relative error by depth",
      length: rows.length,
      x: (row) => row.place,
      ticks: [-8, -6, -4, -2, 0].map((power) => [power, power ? `1e${power}` : "1"]),
      range: [-9, 1],
      series: [
        { title: "whole", colour: "blue", key: "snr_db", joined: true },
        { title: "own", colour: "amber", key: "own_snr_db" },
      ].map((series) => ({
        ...series,
        y: (row) => (row[series.key] === null ? null : Math.log10(relative(row[series.key]))),
      })),
    },
  };
}

function diffView() {
  const sorts = ["changed", "removed", "added", "renamed"];
  const rows = sorts.flatMap((sort) =>
    report[sort === "renamed" ? "renames" : sort].map((item) => {
      const graph = graphs[sort === "added" ? 1 : 0];
      const name = item.name ?? item.old;
      const place = /^node (\d+)/.exec(item.detail);
      let node;
      if (item.scope === "main") node = place ? graph.nodes[place[1]] : graph.byName.get(name);
      return {
        ...item,
        sort,
        graph,
        node,
        old: sort === "added" ? "" : name,
        new: sort === "added" ? name : item.new,
        where: [item.scope, item.detail].filter(Boolean).join(", "),
        mood: sort === "renamed" ? "" : "bad",
      };
    }),
  );
  const depthOf = (row) => row.node?.place ?? Infinity;
  const earliest = (some) => some.reduce((a, b) => (depthOf(b) < depthOf(a) ? b : a), some[0]);
  const count = (sort) => `${rows.filter((row) => row.sort === sort).length} ${sort}`;
  const colours = ["bad", "amber", "good", "blue"];
  return {
    rows,
    first: earliest(rows.filter((row) => row.mood)) ?? earliest(rows),
    isBad: report.verdict !== "identical",
    verdict: `Verdict: ${report.verdict}`,
    summary: `${sorts.map(count).join(", ")}.`,
    columns: [
      { title: "Change", key: "sort", width: 8 },
      { title: "Kind", key: "kind", width: 8 },
      { title: "Old name", key: "old", width: 22 },
      { title: "New name", key: "new", width: 22 },
      { title: "Where", key: "where", width: 22 },
      { title: "What", key: "what", width: 18 },
    ],
    plot: {
      title: "Differences by depth",
      length: Math.max(...graphs.map((graph) => graph.nodes.length)),
      x: (row) => (row.node ? row.node.place + 1 : null),
      ticks: sorts.map((sort, i) => [-i, sort]),
      range: [-3.5, 0.5],
      series: sorts.map((sort, i) => ({
        colour: colours[i],
        y: (row) => (row.sort === sort ? -i : null),
      })),
    },
  };
}

graphs.forEach(indexGraph);
const view = report.tensors ? comparisonView() : diffView();
const state = { shown: view.rows, chosen: view.first ?? view.rows[0], order: null, points: [] };
const rowsByNode = new Map();
for (const row of view.rows) {
  if (rowsByNode.get(row.node)?.mood !== "bad") rowsByNode.set(row.node, row);
}

function drawPlot() {
  const canvas = byId("plot");
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  const { length, range, ticks, series, x } = view.plot;
  const [left, right, top, bottom] = [70, width - 16, 14, height - 28];
  const across = (depth) => left + ((depth - 0.5) / Math.max(length, 1)) * (right - left);
  const clamped = (y) => Math.min(Math.max(y, range[0]), range[1]);
  const down = (y) => bottom - ((clamped(y) - range[0]) / (range[1] - range[0])) * (bottom - top);
  pen.font = "11px system-ui, sans-serif";
  pen.textAlign = "right";
  for (const [y, label] of ticks) {
    pen.fillStyle = colour("line");
    pen.fillRect(left, down(y), right - left, 1);
    pen.fillStyle = colour("soft");
    pen.fillText(label, left - 8, down(y) + 4);
  }
  pen.textAlign = "center";
  for (let step = 0; step <= 4; ++step) {
    const depth = Math.max(Math.round((length * step) / 4), 1);
    pen.fillText(depth, across(depth), height - 10);
  }
  if (state.chosen && x(state.chosen) !== null) {
    pen.fillStyle = colour(state.chosen.mood === "bad" ? "bad" : "soft");
    pen.fillRect(across(x(state.chosen)) - 0.5, top, 1, bottom - top);
  }
  const radius = length > 400 ? 1.5 : 3;
  state.points = [];
  for (const each of series) {
    const points = view.rows
      .filter((row) => x(row) !== null && each.y(row) !== null)
      .map((row) => ({ row, x: across(x(row)), y: down(each.y(row)) }));
    pen.fillStyle = pen.strokeStyle = colour(each.colour);
    pen.beginPath();
    for (const point of points) {
      if (each.joined) pen.lineTo(point.x, point.y);
      else pen.fillRect(point.x - radius, point.y - radius, 2 * radius, 2 * radius);
      state.points.push(point);
    }
    pen.stroke();
  }
}

// Rows of nodes: those before `centre`, itself, and those after.
function levelsAround(graph, centre) {
  const MOST_IN_A_ROW = 3;
  const seen = new Set([centre]);
  const step = (nodes, neighbours) => {
    const found = [...new Set(nodes.flatMap(neighbours))].filter((n) => n && !seen.has(n));
    const kept = found.slice(0, MOST_IN_A_ROW);
    kept.forEach((node) => seen.add(node));
    return kept;
  };
  const levels = [[centre]];
  for (let depth = 0; depth < 2; ++depth) {
    levels.unshift(step(levels[0], (n) => n.in.map((value) => graph.producers.get(value))));
    levels.push(step(levels.at(-1), (n) => n.out.flatMap((value) => graph.readers.get(value) ?? [])));
  }
  return levels.filter((level) => level.length);
}

function drawGraph(graph, centre) {
  const svg = byId("graph");
  svg.replaceChildren();
  byId("around").textContent = centre
    ? `The graph around it, in ${visible(graph.file || "the model")}`
    : "No node of the main graph is chosen";
  if (!centre) return;
  const [boxWidth, boxHeight, pitchX, pitchY] = [190, 40, 200, 66];
  const levels = levelsAround(graph, centre);
  const width = Math.max(...levels.map((level) => level.length)) * pitchX;
  svg.setAttribute("width", width);
  svg.setAttribute("height", levels.length * pitchY);
  const spots = new Map();
  levels.forEach((level, row) =>
    level.forEach((node, column) =>
      spots.set(node, [width / 2 + (column - (level.length - 1) / 2) * pitchX, row * pitchY + 14]),
    ),
  );
  for (const [node, [x, y]] of spots) {
    for (const value of node.in) {
      const [fromX, fromY] = spots.get(graph.producers.get(value)) ?? [x, y - boxHeight - 9];
      const start = fromY + boxHeight;
      add(svg, "path", { d: `M${fromX} ${start}C${fromX} ${start + 12} ${x} ${y - 12} ${x} ${y}` });
    }
  }
  for (const [node, [x, y]] of spots) {
    const row = rowsByNode.get(node);
    const name = visible(graph.values[node.out[0]] ?? node.name);
    const box = add(svg, "g", { class: `${row?.mood ?? ""} ${node === centre ? "chosen" : ""}` });
    add(box, "title", {}, `${visible(node.name)} \u2192 ${name}`);
    add(box, "rect", { x: x - boxWidth / 2, y, width: boxWidth, height: boxHeight, rx: 5 });
    const middle = { x, "text-anchor": "middle" };
    add(box, "text", { ...middle, y: y + 16, "font-weight": 600 }, shortened(visible(node.op), 24));
    add(box, "text", { ...middle, y: y + 32, class: "soft" }, shortened(name, 28));
    box.onclick = () => (row ? choose(row, true) : drawGraph(graph, node));
  }
}

// Only the rows in sight exist, so that any number scroll quickly.
function drawRows() {
  const scroller = byId("scroller");
  const first = Math.max(Math.floor(scroller.scrollTop / ROW_PIXELS) - 10, 0);
  const slice = state.shown.slice(first, first + 50);
  const gaps = { above: first, below: Math.max(state.shown.length - first - slice.length, 0) };
  for (const [id, count] of Object.entries(gaps)) {
    byId(id).replaceChildren();
    if (count) add(byId(id), "tr").style.height = `${count * ROW_PIXELS}px`;
  }
  byId("rows").replaceChildren();
  for (const row of slice) {
    const classes = `${row.mood === "bad" ? "bad" : ""} ${row === state.chosen ? "chosen" : ""}`;
    const line = add(byId("rows"), "tr", { class: classes });
    for (const { key, show } of view.columns) {
      const text = row[key] == null ? "" : visible(show ? show(row[key]) : row[key]);
      add(line, "td", show ? { class: "number" } : { title: text }, text);
    }
    line.onclick = () => choose(row, false);
  }
}

function filterAndSort() {
  const wanted = byId("search").value.toLowerCase();
  const texts = view.columns.filter((column) => !column.show).map((column) => column.key);
  state.shown = view.rows.filter((row) => texts.some((key) => row[key]?.toLowerCase().includes(wanted)));
  if (state.order) {
    const { key, sign } = state.order;
    const isMissing = (row) => row[key] == null;
    state.shown.sort((a, b) => isMissing(a) - isMissing(b) || sign * ((a[key] > b[key]) - (a[key] < b[key])));
  }
  byId("count").textContent = `${state.shown.length} of ${view.rows.length}`;
  byId("scroller").scrollTop = 0;
  drawRows();
}

function choose(row, scrolls) {
  state.chosen = row;
  if (scrolls) byId("scroller").scrollTop = (state.shown.indexOf(row) - 4) * ROW_PIXELS;
  drawRows();
  drawPlot();
  drawGraph(row?.graph, row?.node);
}

for (const { title, key, width, show } of view.columns) {
  const head = add(byId("heads"), "th", { class: show ? "number" : "", scope: "col" });
  head.style.width = `${width}%`;
  add(head, "button", {}, title).onclick = () => {
    const sign = state.order?.key === key ? -state.order.sign : 1;
    state.order = { key, sign };
    for (const other of byId("heads").children) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    filterAndSort();
  };
}
const titles = graphs.map((graph) => visible(graph.file || "a model"));
const files = `${report.is_module ? "the module" : titles[0]} against ${titles[1]}`;
document.title = `namekeep: ${files}`;
byId("verdict").textContent = view.verdict;
byId("verdict").className = view.isBad ? "bad" : "good";
byId("summary").textContent = `${files}. ${view.summary}`;
byId("legend").textContent = view.plot.title;
byId("plot").setAttribute("aria-label", view.plot.title);
for (const { title, colour } of view.plot.series) {
  if (title) add(byId("legend"), "span", {}, `\u25A0 ${title}`).style.color = `var(--${colour})`;
}
for (const note of report.diagnostics) add(byId("notes"), "li", {}, visible(note.message));
byId("search").oninput = filterAndSort;
byId("scroller").onscroll = drawRows;
byId("plot").onclick = ({ offsetX, offsetY }) => {
  const distance = (point) => Math.hypot(point.x - offsetX, (point.y - offsetY) / 4);
  if (!state.points.length) return;
  choose(state.points.reduce((a, b) => (distance(b) < distance(a) ? b : a)).row, true);
};
window.onresize = drawPlot;
filterAndSort();
choose(state.chosen, true);

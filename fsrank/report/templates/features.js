// Search, sort and plot the table of features. Users' text is only ever set as text.
"use strict";
(async () => {
  const GAP = 255, PAGE = 15, DASH = "\u2013";
  const byId = (id) => document.getElementById(id);
  const packed = byId("feature-data").dataset;
  const [points, boxes, zipped] = [packed.points, packed.boxes, packed.table].map(atob);
  const bytes = (text, start, count) =>
    Uint8Array.from({ length: count }, (_, at) => text.charCodeAt(start + at));
  const stream = new Blob([bytes(zipped, 0, zipped.length)]).stream();
  const [about, [columns]] = await new Response(
    stream.pipeThrough(new DecompressionStream("gzip")),
  ).json();

  const table = byId("feature-table"), search = byId("feature-search");
  const headers = [...table.tHead.rows[0].cells];
  const names = columns.feature.map((name, row) =>
    [name, columns.symbol?.[row] ?? ""].map((text) => text.toLowerCase()));
  const collator = new Intl.Collator("en", { numeric: true });
  let order = [...names.keys()], sorted = { key: "p", sign: 1, byUser: false }, shown = PAGE;

  function add(parent, tag, attributes = {}, text = "") {
    const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
    const node = parent.appendChild(document.createElementNS(space, tag));
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return node;
  }

  function number(value) {
    if (value === null) return DASH;
    const isTiny = value !== 0 && Math.abs(value) < 1e-4;
    return isTiny ? value.toExponential(2) : String(Number(value.toPrecision(3)));
  }

  function cellText(key, row) {
    const value = columns[key][row];
    if (value === null) return DASH;
    if (key === "low") return `${number(value)} to ${number(columns.high[row])}`;
    if (key === "share") return `${Math.round(100 * value)}%`;
    return typeof value === "string" ? value : number(value);
  }

  // By group: the least value, the quartiles and the greatest, and the samples if they are there.
  function groupsOf(row) {
    const nSamples = about.samples.length, nWithPoints = points.length / nSamples;
    if (row >= nWithPoints) {
      const start = (row - nWithPoints) * 5 * about.names.length;
      if (start >= boxes.length) return null;
      return about.names.map((_, group) => ({ box: bytes(boxes, start + 5 * group, 5), dots: [] }));
    }
    const levels = bytes(points, row * nSamples, nSamples);
    return about.names.map((_, group) => {
      const dots = [...levels.entries()].filter(
        ([sample, level]) => about.groups[sample] === group && level !== GAP);
      const ordered = dots.map(([, level]) => level).sort((a, b) => a - b);
      const quartile = (n) => ordered[Math.round((n / 4) * (ordered.length - 1))] ?? GAP;
      return { box: [0, 1, 2, 3, 4].map(quartile), dots };
    });
  }

  function plot(cell, row) {
    const least = columns.least[row], greatest = columns.greatest[row], groups = groupsOf(row);
    if (least === null || !groups) {
      cell.textContent = least === null
        ? "This feature is too rarely measured or detected to be used."
        : "The page has no room for this plot. In Python, plot_feature draws it.";
      return;
    }
    const x = (level) => 30 + (340 * level) / (GAP - 1), bottom = 58 * groups.length + 4;
    const label = `${columns.feature[row]} in each group`;
    const svg = add(cell, "svg", { viewBox: `0 0 400 ${bottom + 24}`, role: "img", "aria-label": label });
    const line = (x1, y1, x2, y2) => add(svg, "line", { x1, y1, x2, y2, stroke: "#1f2933" });
    groups.forEach(({ box, dots }, group) => {
      const y = 58 * group + 38, fill = about.colours[group % about.colours.length];
      add(svg, "text", { x: 0, y: y - 22 }, about.names[group]);
      if (box[0] === GAP) return;
      for (const [sample, level] of dots) {
        const cy = y - 11 + 22 * ((sample * 0.618) % 1);
        const dot = add(svg, "circle", { cx: x(level), cy, r: 3, fill, opacity: 0.7 });
        add(dot, "title", {}, about.samples[sample]);
      }
      const [low, lower, median, upper, high] = [...box].map(x);
      const frame = { x: lower, y: y - 14, width: upper - lower, height: 28 };
      add(svg, "rect", { ...frame, fill: "none", stroke: "#1f2933" });
      line(low, y, lower, y), line(median, y - 14, median, y + 14), line(upper, y, high, y);
    });
    line(x(0), bottom, x(GAP - 1), bottom);
    const digits = Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(greatest - least || 1))));
    for (const share of [0, 0.5, 1]) {
      const at = x(share * (GAP - 1)), value = least + share * (greatest - least);
      line(at, bottom, at, bottom + 4);
      add(svg, "text", { x: at, y: bottom + 18, "text-anchor": "middle" }, value.toFixed(digits));
    }
    const detail = groups.some(({ dots }) => dots.length)
      ? "Point at a dot for its sample." : "The page has no room for this feature's points.";
    add(cell, "p", { class: "muted" },
      `Measured values ${about.values}. Whiskers span the range. ${detail}`);
  }

  function addRow(body, row) {
    const line = add(body, "tr");
    for (const { dataset: { key }, textContent } of headers) {
      const cell = add(line, "td", { class: key, "data-label": textContent });
      if (key === "feature") add(cell, "button", { "aria-expanded": false }, cellText(key, row));
      else cell.textContent = cellText(key, row);
    }
    line.addEventListener("click", () => {
      const isOpen = line.nextSibling?.className === "plot";
      line.querySelector("button").setAttribute("aria-expanded", !isOpen);
      if (isOpen) return line.nextSibling.remove();
      line.after(add(body, "tr", { class: "plot" }));
      plot(add(line.nextSibling, "td", { colspan: headers.length }), row);
    });
  }

  function show() {
    const query = search.value.trim().toLowerCase();
    const found = order.filter((row) => names[row].some((name) => name.includes(query)));
    if (query && !sorted.byUser) found.sort((a, b) => names[b].includes(query) - names[a].includes(query));
    table.tBodies[0].replaceChildren();
    for (const row of found.slice(0, shown)) addRow(table.tBodies[0], row);
    for (const header of headers) {
      const direction = sorted.sign > 0 ? "ascending" : "descending";
      header.setAttribute("aria-sort", header.dataset.key === sorted.key ? direction : "none");
    }
    byId("feature-more").hidden = found.length <= shown;
    byId("feature-status").textContent = found.length
      ? `Showing ${Math.min(shown, found.length)} of ${found.length.toLocaleString("en")}. ` +
        "Click a header to sort, and a row for its plot."
      : about.is_whole ? "No feature matches." : "No feature on this page matches. Look in features.csv.";
  }

  function sortBy(key) {
    const largestFirst = ["effect", "low", "share"].includes(key);
    const sign = sorted.key === key ? -sorted.sign : largestFirst ? -1 : 1, values = columns[key];
    const compare = ["feature", "symbol"].includes(key) ? collator.compare : (a, b) => a - b;
    sorted = { key, sign, byUser: true };
    order = [...names.keys()].sort((a, b) => values[a] === null || values[b] === null
      ? (values[a] === null) - (values[b] === null) : sign * compare(values[a], values[b]));
    shown = PAGE;
    show();
  }

  for (const header of headers) {
    const title = header.textContent;
    header.replaceChildren();
    add(header, "button", {}, title);
    header.addEventListener("click", () => sortBy(header.dataset.key));
  }
  search.addEventListener("input", () => { shown = PAGE; show(); });
  byId("feature-more").addEventListener("click", () => { shown += 100; show(); });
  for (const controls of document.querySelectorAll(".controls")) controls.hidden = false;
  show();
})();

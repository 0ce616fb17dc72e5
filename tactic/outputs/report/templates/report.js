"use strict";
const byId = (id) => document.getElementById(id);
const { names, columns, percents, threshold: saved, mostRows } = JSON.parse(byId("data").textContent);
const slider = byId("threshold");
const filter = byId("filter");
const nodes = document.querySelectorAll(".node");
const parts = document.querySelectorAll("[data-from]");
const rows = [...document.querySelectorAll(".row")];
let threshold = saved;

function update() {
  // A whole name chooses its column, and part of one keeps every column that has it.
  const text = filter.value.trim().toLowerCase();
  const folded = names.map((name) => name.toLowerCase());
  const chosen = names.includes(filter.value) ? names.indexOf(filter.value) : folded.indexOf(text);
  const kept = folded.map((name, column) => (chosen < 0 ? name.includes(text) : column === chosen));
  for (const part of parts) {
    const { cutoff, from, to } = part.dataset;
    part.classList.toggle("off", Number(cutoff) <= threshold);
    part.classList.toggle("unrelated", !kept[from] && !kept[to]);
  }
  for (const node of nodes) node.classList.toggle("chosen", text !== "" && kept[node.dataset.node]);
  const above = rows.filter((row) => !row.classList.contains("off"));
  const related = above.filter((row) => !row.classList.contains("unrelated"));
  related.forEach((row, place) => row.classList.toggle("excess", place >= mostRows));
  byId("excess").classList.toggle("off", related.length <= mostRows);

  const count = once(above).length;
  const matching = text === "" ? "" : `; ${once(related).length} match`;
  byId("count").textContent = `${count} ${count === 1 ? "edge" : "edges"}${matching}`;
  byId("value").textContent = threshold.toFixed(2);
  document.body.classList.toggle("focused", chosen >= 0);
  if (chosen >= 0) drawNeighbourhood(chosen, once(related));
}

// An edge without a direction has two rows, and counts once.
function once(edges) {
  return [...new Map(edges.map((row) => [[row.dataset.from, row.dataset.to].sort().join(), row])).values()];
}

function addShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

// Draws a column between its direct causes and its direct effects.
function drawNeighbourhood(centre, edges) {
  const [width, gap, step] = [150, 80, 28];
  const causes = edges.filter(({ dataset }) => Number(dataset.to) === centre);
  const effects = edges.filter(({ dataset }) => Number(dataset.from) === centre);
  const most = Math.max(causes.length, effects.length, 1);
  const tall = Math.min(Math.max(22, 8 * most), 200);
  const picture = byId("neighbourhood");
  picture.replaceChildren();
  picture.setAttribute("viewBox", `${-1.5 * width - gap - 20} ${(-most * step) / 2 - 20} ${3 * width + 2 * gap + 40} ${most * step + 22}`);

  function addNode(column, x, y, height) {
    const name = names[column];
    const classes = column === centre ? "node chosen" : "node";
    const node = addShape(picture, "g", { class: classes, "data-node": column, tabindex: 0, role: "button" });
    addShape(node, "title", {}, name);
    addShape(node, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 5 });
    addShape(node, "text", { x, y: y + 3.5 }, name.length > 24 ? `${name.slice(0, 12)}…${name.slice(-11)}` : name);
  }

  for (const [side, group, noun] of [[-1, causes, "cause"], [1, effects, "effect"]]) {
    const unsure = group.filter(({ classList }) => classList.contains("unsure")).length;
    const doubt = unsure ? ` (${unsure} of unsure direction)` : "";
    const heading = `${group.length} ${noun}${group.length === 1 ? "" : "s"}${doubt}`;
    addShape(picture, "text", { class: "heading", x: side * (width + gap), y: (-most * step) / 2 - 6 }, heading);
    group.forEach(({ className, dataset }, place) => {
      const offset = place - (group.length - 1) / 2;
      const ends = [[(side * width) / 2, (offset * tall) / most], [side * (width / 2 + gap), offset * step]];
      const [[x0, y0], [x1, y1]] = side < 0 ? ends.reverse() : ends;
      const [middle, headed] = [(x0 + x1) / 2, !("twoWay" in dataset)];
      const edge = addShape(picture, "g", { class: className.replace("row", "edge").replace("excess", "") });
      const line = `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${headed ? x1 - 7 : x1} ${y1}`;
      addShape(edge, "path", { d: line, "stroke-width": dataset.width });
      if (headed) addShape(edge, "path", { class: "head", d: `M${x1} ${y1}l-7 3v-6Z` });
      addNode(Number(side < 0 ? dataset.from : dataset.to), side * (width + gap), offset * step, 22);
    });
  }
  addNode(centre, 0, 0, tall);
}

function choose(event) {
  const name = names[event.target.closest(".node")?.dataset.node] ?? "";
  filter.value = name === filter.value ? "" : name;
  update();
}

slider.addEventListener("input", () => {
  threshold = Number(slider.value);
  update();
});
filter.addEventListener("input", update);
byId("names").append(...names.map((name) => new Option("", name)));
slider.form.addEventListener("submit", (event) => event.preventDefault());
slider.form.addEventListener("reset", () => {
  threshold = saved;
  // The form puts its fields back after this event, so they are read after that.
  setTimeout(update);
});

for (const picture of [byId("graph"), byId("neighbourhood")]) {
  picture.addEventListener("click", choose);
  picture.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
}
byId("enlarge")?.addEventListener("change", ({ target }) => {
  byId("graph").classList.toggle("enlarged", target.checked);
});

byId("heat").addEventListener("pointermove", ({ clientX, clientY }) => {
  const box = document.querySelector("#heat image").getBoundingClientRect();
  const row = Math.floor(((clientY - box.top) / box.height) * columns.length);
  const column = Math.floor(((clientX - box.left) / box.width) * columns.length);
  const percent = percents[row]?.[column];
  byId("pair").textContent =
    percent === undefined ? "" : `${names[columns[row]]} → ${names[columns[column]]}: ${(percent / 100).toFixed(2)}`;
});

update();

"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const { names, columns } = data;
const [slider, filter] = [byId("threshold"), byId("filter")];
const [nodes, parts, rows] = [all(".node"), all("[data-from]"), all(".row")];
const SIGNS = ["positive", "negative", "mixed", "categorical", "none", "unfitted"];
const UNFITTED = { sign: "–", strength: "–", change: "–" };
let threshold = data.threshold;
let pointer;

const shown = (part) => !part.classList.contains("off");
const within = ({ low, high }) => Number(low) - 1e-9 <= threshold && threshold <= Number(high) + 1e-9;

function show(selector, condition) {
  for (const part of all(selector)) part.classList.toggle("off", !condition);
}

function update() {
  // A whole name chooses its column, and part of one keeps every column that has it.
  const text = filter.value.trim().toLowerCase();
  const folded = names.map((name) => name.toLowerCase());
  const chosen = names.includes(filter.value) ? names.indexOf(filter.value) : folded.indexOf(text);
  const kept = folded.map((name, column) => (chosen < 0 ? name.includes(text) : column === chosen));
  for (const part of parts) {
    const { cutoff, feedback, from, to } = part.dataset;
    part.classList.toggle("feedback", Number(feedback) > threshold);
    part.classList.toggle("off", Number(cutoff) <= threshold);
    part.classList.toggle("unrelated", !kept[from] && !kept[to]);
  }
  for (const node of nodes) node.setAttribute("aria-pressed", text !== "" && kept[node.dataset.node]);
  showEffects();
  const above = rows.filter(shown);
  const related = above.filter((row) => !row.classList.contains("unrelated"));
  related.forEach((row, place) => row.classList.toggle("excess", place >= data.mostRows));
  show("#excess", related.length > data.mostRows);

  const count = once(above).length;
  const matching = text === "" ? "" : `; ${once(related).length} match`;
  byId("count").textContent = `${count} ${count === 1 ? "edge" : "edges"}${matching}`;
  for (const part of all("#value, .threshold")) part.textContent = threshold.toFixed(2);
  document.body.classList.toggle("focused", chosen >= 0);
  if (chosen >= 0) drawNeighbourhood(chosen, once(related));
}

// An effect holds its target's other causes fixed, so each belongs to some thresholds only.
function showEffects() {
  for (const part of all(".edge, .row")) {
    const effect = data.effects[`${part.dataset.from},${part.dataset.to}`].find(within);
    part.classList.remove(...SIGNS);
    part.classList.add(effect?.sign ?? "unfitted");
    for (const cell of part.querySelectorAll("[data-cell]")) cell.textContent = (effect ?? UNFITTED)[cell.dataset.cell];
  }
  const outdated = all("#curves .card").filter((card) => shown(card) && !within(card.dataset));
  for (const card of outdated) card.classList.add("off");
  show("#uncharted", outdated.length > 0);
  show(".if-unfitted", all(".row.unfitted").some(shown));
  show(".if-saved", threshold === data.threshold);
  show(".unless-saved", threshold !== data.threshold);
}

// An edge without a direction has two rows, and counts once.
function once(edges) {
  return edges.filter(({ dataset }) => dataset.kind !== "undirected" || Number(dataset.from) < Number(dataset.to));
}

// Neither half of a feedback is an unsure direction.
function kindOf({ dataset, classList }) {
  return dataset.kind === "unsure" && classList.contains("feedback") ? "clear" : dataset.kind;
}

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addColumn(parent, column) {
  const button = add(parent, "button", "column");
  add(button, "bdi", "", names[column]);
  button.dataset.node = column;
  return button;
}

// Sets a column between its direct causes and its direct effects. An edge without a direction is neither.
function drawNeighbourhood(centre, edges) {
  const undirected = edges.filter(({ dataset }) => dataset.kind === "undirected");
  const directed = edges.filter(({ dataset }) => dataset.kind !== "undirected");
  const picture = byId("neighbourhood");
  picture.replaceChildren();
  const [left, middle, right] = ["left", "middle", "right"].map((name) => add(picture, "div", name));
  addColumn(middle, centre);

  function addGroup(side, group, noun, more = "") {
    const doubtful = group.filter((row) => ["unsure", "assumed"].includes(kindOf(row))).length;
    const doubt = doubtful ? ` (${doubtful} could point the other way)` : more;
    add(side, "h3", "", `${group.length} ${noun}${group.length === 1 ? "" : "s"}${doubt}`);
    for (const row of group) {
      const { dataset, classList } = row;
      const item = add(side, "div", `neighbour ${SIGNS.find((sign) => classList.contains(sign))}`);
      add(addColumn(item, Number(dataset.to) === centre ? dataset.from : dataset.to), "small", "", dataset.words);
      item.append(document.querySelector(`[data-arrow="${kindOf(row)}"] svg`).cloneNode(true));
    }
  }

  addGroup(left, directed.filter(({ dataset }) => Number(dataset.to) === centre), "cause");
  addGroup(right, directed.filter(({ dataset }) => Number(dataset.from) === centre), "effect");
  if (undirected.length) addGroup(left, undirected, "link", " with no known direction");
}

function choose(column) {
  const before = names.indexOf(filter.value);
  filter.value = column === undefined || Number(column) === before ? "" : names[column];
  update();
  if (filter.value === "") {
    document.querySelector(`.node[data-node="${before}"]`)?.focus();
  } else {
    byId("near").focus({ preventScroll: true });
    revealNeighbourhood();
  }
}

function revealNeighbourhood() {
  const { top, bottom, height } = byId("near").getBoundingClientRect();
  if (height && (top < slider.form.offsetHeight || bottom > innerHeight)) byId("near").scrollIntoView();
}

function readPair({ clientX, clientY }) {
  pointer = { clientX, clientY };
  const box = document.querySelector("#heat image").getBoundingClientRect();
  const row = Math.floor(((clientY - box.top) / box.height) * columns.length);
  const column = Math.floor(((clientX - box.left) / box.width) * columns.length);
  const isPair = row !== column && data.percents[row]?.[column] !== undefined;
  show("#pair", isPair);
  if (!isPair) return;
  const [source, target, readout] = [columns[row], columns[column], byId("pair")];
  const figure = (percent) => (percent / 100).toFixed(2);
  const assumed = data.assumed.some((pair) => pair.includes(source) && pair.includes(target));
  readout.textContent =
    `${names[source]} → ${names[target]}: link ${figure(data.linkPercents[row][column])}, ` +
    `arrow ${figure(data.percents[row][column])}, reverse ${figure(data.percents[column][row])}` +
    (assumed ? " (the direction is assumed)" : "");
  const { offsetWidth: width, offsetHeight: height } = readout;
  readout.style.left = `${Math.max(4, Math.min(clientX + 12, document.documentElement.clientWidth - width - 4))}px`;
  readout.style.top = `${clientY > height + 20 ? clientY - height - 16 : clientY + 20}px`;
}

function measure() {
  document.documentElement.style.scrollPaddingTop = `${slider.form.offsetHeight + 8}px`;
  show("#too-wide", byId("shrink").checked || byId("whole").scrollWidth > byId("whole").clientWidth);
}

slider.addEventListener("input", () => {
  threshold = Number(slider.value);
  update();
});
filter.addEventListener("input", () => {
  update();
  revealNeighbourhood();
});
byId("names").append(...names.map((name) => new Option("", name)));
slider.form.addEventListener("submit", (event) => event.preventDefault());
slider.form.addEventListener("reset", () => {
  threshold = data.threshold;
  // The form puts its fields back after this event, so they are read after that.
  setTimeout(update);
});

byId("graph").addEventListener("click", ({ target }) => choose(target.closest(".node")?.dataset.node));
byId("graph").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  choose(event.target.dataset.node);
});
byId("near").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button) choose(button.dataset.node);
});
byId("shrink").addEventListener("change", ({ target }) => byId("graph").classList.toggle("shrunk", target.checked));

byId("heat").addEventListener("pointermove", readPair);
byId("heat").addEventListener("click", readPair);
byId("heat").addEventListener("mouseleave", () => show("#pair", false));
addEventListener("scroll", () => shown(byId("pair")) && readPair(pointer), { capture: true });
addEventListener("resize", measure);

update();
measure();

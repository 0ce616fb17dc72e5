"use strict";
const { names, percents, threshold: saved } = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("threshold");
const nodes = document.querySelectorAll(".node");
const parts = document.querySelectorAll("[data-cutoff]");
let threshold = saved;
let chosen = null;

function update() {
  for (const part of parts) {
    const { cutoff, from, to } = part.dataset;
    part.classList.toggle("off", Number(cutoff) <= threshold);
    part.classList.toggle("unrelated", chosen !== null && from !== chosen && to !== chosen);
  }
  for (const node of nodes) node.classList.toggle("chosen", node.dataset.node === chosen);
  // An edge without a direction is drawn both ways, and counts once.
  const pairs = [...document.querySelectorAll(".edge:not(.off)")].map(({ dataset }) => [dataset.from, dataset.to]);
  const count = new Set(pairs.map((pair) => pair.sort().join())).size;
  const focus = chosen === null ? "" : `; showing those of ${names[chosen]}`;
  document.getElementById("count").textContent = `${count} ${count === 1 ? "edge" : "edges"}${focus}`;
  document.getElementById("value").textContent = threshold.toFixed(2);
}

slider.addEventListener("input", () => {
  threshold = Number(slider.value);
  update();
});

slider.form.addEventListener("reset", () => {
  threshold = saved;
  chosen = null;
  // The form puts its outputs back after this event, so they are written after that.
  setTimeout(update);
});

function choose(event) {
  const node = event.target.closest(".node")?.dataset.node ?? null;
  chosen = node === chosen ? null : node;
  update();
}

const graph = document.getElementById("graph");
graph.addEventListener("click", choose);
graph.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
document.getElementById("enlarge")?.addEventListener("change", ({ target }) => {
  graph.classList.toggle("enlarged", target.checked);
});

document.getElementById("heat").addEventListener("pointermove", ({ clientX, clientY }) => {
  const box = document.querySelector("#heat image").getBoundingClientRect();
  const row = Math.floor(((clientY - box.top) / box.height) * names.length);
  const column = Math.floor(((clientX - box.left) / box.width) * names.length);
  const percent = percents[row]?.[column];
  document.getElementById("pair").textContent =
    percent === undefined ? "" : `${names[row]} → ${names[column]}: ${(percent / 100).toFixed(2)}`;
});

update();

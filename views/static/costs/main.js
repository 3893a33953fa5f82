/** The page Speed against memory: starts the measurements, and charts them as they arrive. */

import { h, notice, select, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { SlicedWork } from "../shared/slices.js";
import { Socket } from "../shared/socket.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { count } from "../training/numbers.js";
import { CHARTS, costChart } from "./charts.js";

const GOALS = { 0.01: "0.01", 0.001: "0.001", 0.0001: "0.0001", 0.00001: "0.00001" };
const ABOUT =
  "Each method fits a sine curve of 64 points, with two hidden layers of growing width, on the server and now. " +
  "Memory is the method's state and scratch space.";

/** @param {SlicedWork} work */
function standing({ state, report, refusal }) {
  if (refusal) return refusal;
  if (state !== "running") return state === "done" ? "Finished." : "Stopped.";
  const [done, methods] = [report?.cells.length, report?.methods];
  const size = report?.sizes[Math.floor(done / methods.length)];
  return size ? `Measuring ${methods[done % methods.length].title} on ${count(size)} weights…` : "Measuring…";
}

/** @param {Record<string, any>} report @param {import("../shared/theme.js").Theme} theme */
function legendOf({ methods, cells, allowed }, theme) {
  const entry = (/** @type {any} */ { title, spec, cost }, /** @type {number} */ place) =>
    h("p", { class: "row", title: `${spec}\n${cost}` }, swatch(place, theme.runs[place]), title);
  const hollow = `A hollow mark missed the target within ${allowed.seconds} s or ${count(allowed.steps)} steps, so its time is longer than shown.`;
  return [
    ...methods.map(entry),
    h("p", { class: "soft" }, hollow),
    ...cells
      .filter((cell) => cell.refusal)
      .map(({ refusal }) => h("p", { class: "problem" }, `Refused: ${refusal}`)),
  ];
}

/** @param {HTMLElement} root @param {AbortSignal} signal */
export function start(root, signal) {
  const { element: messageBox, show: tell } = notice();
  const work = new SlicedWork(new Socket(signal, tell), render, signal);
  const context = { work, signal, theme: themeOf(root) };
  const measure = () => work.start({ work: "costs", recipe: { goal: Number(goals.value) } });
  const goals = Object.assign(select("Target E", GOALS, measure), { value: "0.001" });
  const onclick = () => (work.state === "running" ? work.stop() : measure());
  const [button, status] = [
    h("button", { type: "button", class: "grow", onclick }),
    h("p", { role: "status" }),
  ];
  const legend = h("div", { class: "legend" });
  const charts = CHARTS.map((kind) => costChart(context, kind));
  const controls = h("div", { class: "row" }, h("label", { class: "row" }, "Target E", goals), button);
  root.append(
    messageBox,
    h("div", { class: "side" }, h("section", { class: "card" }, h("p", {}, ABOUT), controls, status), legend),
    h("div", { class: "charts" }, ...charts.map(({ element }) => element)),
  );

  let shown;
  function render() {
    setText(button, work.state === "running" ? "Stop" : "Measure again");
    setText(status, standing(work));
    status.className = work.refusal ? "problem" : "soft";
    if (shown === work.report?.cells.length) return;
    shown = work.report?.cells.length;
    legend.replaceChildren(...(work.report ? legendOf(work.report, context.theme) : []));
    for (const chart of charts) chart.render();
  }
  function restyle() {
    [context.theme, shown] = [themeOf(root), -1];
    render();
  }
  onThemeChange(root, restyle);
  addEventListener("resize", restyle, { signal });
  measure();
}

/** The measurements with their charts, legend and standing, for this page and for a lesson. */

import { h, setText } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { SlicedWork } from "../shared/slices.js";
import { Socket } from "../shared/socket.js";
import { onRestyle, themeOf } from "../shared/theme.js";
import { count } from "../training/numbers.js";
import { CHARTS, costChart } from "./charts.js";

export const FIRST_GOAL = 0.001;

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

/**
 * @param {HTMLElement} root @param {(message: string) => void} tell @param {AbortSignal} signal
 * @param {() => void} [onchange]
 */
export function costsView(root, tell, signal, onchange) {
  const work = new SlicedWork(new Socket(signal, tell), render, signal);
  const context = { work, signal, theme: themeOf(root) };
  const [status, legend] = [h("p", { role: "status" }), h("div", { class: "legend" })];
  const charts = CHARTS.map((kind) => costChart(context, kind));

  let shown;
  function render() {
    onchange?.();
    setText(status, standing(work));
    status.className = work.refusal ? "problem" : "soft";
    if (shown === work.report?.cells.length) return;
    shown = work.report?.cells.length;
    legend.replaceChildren(...(work.report ? legendOf(work.report, context.theme) : []));
    for (const chart of charts) chart.render();
  }
  onRestyle(root, signal, (theme) => {
    [context.theme, shown] = [theme, -1];
    render();
  });

  return {
    work,
    status,
    legend,
    charts: h("div", { class: "charts" }, ...charts.map(({ element }) => element)),
    measure: (goal = FIRST_GOAL) => work.start({ work: "costs", recipe: { goal } }),
  };
}

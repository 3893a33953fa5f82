/** Every racer's error, by epoch or by evaluation. */

import { h, select } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";

const COSTS = { steps: "steps", evaluations: "evaluations" };
const LOWEST_SHOWN = 1e-12;

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function lossChart(context) {
  const { session, signal } = context;
  const margin = { l: 3.4, r: 1.4, t: 0.6, b: 2.8 };
  const plot = new Plot({ label: "Each racer's training loss", margin, signal, onresize: render });
  const options = Object.fromEntries(Object.entries(COSTS).map(([key, name]) => [key, `by ${name}`]));
  const cost = select("Chart against", options, render);

  function render() {
    if (!plot.width || session.form.work !== "race") return;
    const { theme } = context;
    const { steps, goal } = session.form;
    const runs = session.work.report?.runs ?? [];
    // Whole and half decades, so that the axes seldom move. A blow-up leaves through the top.
    const spent = 10 ** Math.ceil(Math.log10(Math.max(10, ...runs.map((run) => run[cost.value].at(-1)))));
    const lowest = Math.min(goal || 0.1, 0.1, ...runs.map((run) => Math.min(...run.loss)));
    const floor = 0.7 * 10 ** (Math.floor(2 * Math.log10(Math.max(LOWEST_SHOWN, lowest))) / 2);
    const top = Math.max(3, ...runs.map((run) => 2 * run.loss[0]));
    const last = 1.2 * (cost.value === "steps" ? Math.max(steps, 10) : Math.max(steps, spent));
    const across = { range: [0.7, last], log: true, title: COSTS[cost.value] };
    plot.setAxes(across, { range: [floor, top], log: true }, theme);

    const pen = new Pen(plot.clear(), theme, plot);
    if (goal) {
      const level = [0, plot.width].map((x) => [x, plot.toY(goal)]);
      pen.line(level, theme.ink, 1.2, true);
      pen.label("target", pen.around(level[0], "target", 4), theme.ink);
    }
    for (const [place, run] of runs.entries()) {
      // A log axis has no 0, so the start stands on the left edge.
      const pixels = Array.from(run.loss, (error, i) => [
        Math.max(0, plot.toX(run[cost.value][i])),
        plot.toY(Math.max(error, floor)),
      ]);
      pen.trail(pixels, place, 70);
      pen.shapes(pixels.slice(-1), shapeOf(place), 6, { fill: theme.runs[place] });
      pen.label(String(place + 1), pen.around(pixels.at(-1), "8", 8), theme.runs[place]);
    }
  }
  const heading = h("div", { class: "row" }, h("h2", { class: "grow" }, "Training loss E"), cost);
  return { element: h("section", { class: "chart" }, heading, plot.element), render };
}

/** Each run's progress, by step or by evaluation. */

import { select } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen, upTo } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";

export const MEASURES = {
  error: "error E",
  gradient: "gradient |g|",
  step: "step length",
  distance: "distance to minimum",
};
export const COSTS = { steps: "by steps", evaluations: "by evaluations" };
// Redrawing Plotly's axes takes longer than a frame, so they wait for the hand to rest.
const SETTLE_MS = 250;

/** @param {import("./context.js").Context} context @returns {import("./comparison.js").Tab} */
export function chart(context) {
  const { session, playback, signal } = context;
  const margin = { l: 3.9, r: 1.1, t: 0.5, b: 1.5 };
  const plot = new Plot({ label: "Chart of each run's progress", margin, onresize: paint, signal });
  let [axes, subject, surface, timer] = [null, "", null, 0];
  signal.addEventListener("abort", () => clearTimeout(timer));

  function paint() {
    plot.measure();
    if (!axes || !plot.width) return;
    plot.setAxes({ ...axes.x, title: "" }, axes.y, context.theme);
    const pen = new Pen(plot.clear(), context.theme, plot);
    // On a log axis an exact 0 has no place, so it rests on the bottom edge.
    const toY = (value) => (axes.y.log ? Math.min(plot.toY(value), plot.height - 1) : plot.toY(value));
    for (const [index, run] of session.picture.runs.entries()) {
      const pixels = Array.from(run.measured, (value, step) => [
        plot.toX(run.spent?.[step] ?? step),
        toY(value),
      ]);
      const [shown, colour] = [upTo(pixels, playback.time), context.theme.runs[index]];
      pen.context.globalAlpha = 0.3;
      if (shown !== pixels) pen.line(pixels, colour, 1.5);
      pen.context.globalAlpha = 1;
      if (shown.length) pen.trail(shown, index, 45);
      pen.shapes(shown.slice(-1), shapeOf(index), 5, { fill: colour });
    }
  }

  const measures = select("Chart shows", MEASURES, (measure) => session.look({ measure }));
  const costs = select("Chart against", COSTS, (against) => session.look({ against }));

  function render() {
    const { picture } = session;
    const { steps, budget, view } = picture.scene;
    const { measure, against } = view;
    [measures.value, costs.value] = [measure, against];
    const wanted = JSON.stringify([measure, against, steps, budget]);
    clearTimeout(timer);
    if (wanted !== subject || surface !== session.surface)
      [axes, subject, surface] = [picture.axes, wanted, session.surface];
    else if (picture.runs.every((run) => run.status !== "diverged")) {
      timer = setTimeout(() => {
        axes = picture.axes;
        paint();
      }, SETTLE_MS);
    }
  }
  return { element: plot.element, options: [measures, costs], render, animate: paint };
}

/** The live charts of training loss and validation accuracy, with a mark wherever a setting was moved. */

import { formatNumber, h, setText } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { percent } from "./numbers.js";

/**
 * @typedef {import("./main.js").Context} Context
 * @typedef {import("./main.js").Part} Part
 * @typedef {import("./session.js").Run} Run
 * @typedef {(steps: ArrayLike<number>, values: ArrayLike<number>) => [number, number][]} ToPixels
 */

// A blow-up leaves through the top, and does not flatten the curve before it.
const HIGHEST_LOSS = 1e3;
const ACCURACY_FLOORS = [90, 80, 50, 0];

/** @param {Context} context @returns {Part} */
export function lossChart(context) {
  const key = [h("span", { class: "line raw" }, "raw"), h("span", { class: "line" }, "smoothed")];
  return chart(context, {
    title: "Training loss E",
    key,
    latest: (run) => (run.steps ? formatNumber(run.smoothed.at(-1)) : ""),
    // Whole decades, so that the axis seldom moves.
    axis(run) {
      const low = Math.max(1e-7, Math.min(0.1, ...(run?.smoothed ?? [])));
      const high = Math.min(HIGHEST_LOSS, Math.max(...(run?.loss ?? [])));
      const top = high > 3 ? 10 ** Math.ceil(Math.log10(high)) : 3;
      return { range: [10 ** Math.floor(Math.log10(low)), top], log: true };
    },
    draw(pen, toPixels, run) {
      const colour = context.theme.runs[1];
      for (const entry of key) entry.style.setProperty("--loss", colour);
      pen.context.globalAlpha = 0.4;
      pen.line(toPixels(run.loss_steps, run.loss), colour, 1);
      pen.context.globalAlpha = 1;
      const smoothed = toPixels(run.loss_steps, run.smoothed);
      pen.line(smoothed, colour, 3);
      pen.shapes(smoothed.slice(-1), shapeOf(0), 5, { fill: colour });
    },
    namesChanges: true,
  });
}

/** @param {Context} context @returns {Part} */
export function accuracyChart(context) {
  return chart(context, {
    title: "Validation accuracy",
    latest: (run) => (run.validation_accuracy.length ? percent(run.validation_accuracy.at(-1)) : ""),
    axis(run) {
      const lowest = 100 * Math.min(0.9, ...(run?.validation_accuracy ?? []));
      return { range: [ACCURACY_FLOORS.find((floor) => floor <= lowest), 100], title: "% correct" };
    },
    draw(pen, toPixels, run) {
      const colour = context.theme.runs[2];
      const percents = run.validation_accuracy.map((share) => 100 * share);
      const points = toPixels(run.validation_steps, percents);
      pen.line(points, colour, 3);
      pen.shapes(points.length > 40 ? points.slice(-1) : points, shapeOf(1), 3.8, {
        fill: colour,
        edgeWidth: 0,
      });
    },
  });
}

/**
 * @param {Context} context
 * @param {object} kind
 * @param {string} kind.title
 * @param {HTMLElement[]} [kind.key]
 * @param {(run: Run) => string} kind.latest
 * @param {(run: Run | null) => import("../shared/plot.js").Axis} kind.axis
 * @param {(pen: Pen, toPixels: ToPixels, run: Run) => void} kind.draw
 * @param {boolean} [kind.namesChanges]
 * @returns {Part}
 */
function chart(context, { title, key = [], latest, axis, draw, namesChanges = false }) {
  const { session, signal } = context;
  const margin = { l: 3.6, r: 1.2, t: 0.7, b: 2.8 };
  const plot = new Plot({ label: `${title}, by step`, margin, signal, onresize: render });
  const value = h("strong");
  const heading = h(
    "div",
    { class: "row heading" },
    h("h2", {}, title),
    value,
    h("span", { class: "grow" }),
    ...key,
  );

  /** @type {ToPixels} */
  const toPixels = (steps, values) => Array.from(steps, (step, i) => [plot.toX(step), plot.toY(values[i])]);

  function render() {
    const run = session.starting ? null : session.run;
    setText(value, run ? latest(run) : "");
    if (!plot.width) return;
    // A run that blew up early would otherwise be a sliver at the left.
    const steps =
      run?.status === "diverged" && !session.live ? run.steps : (run?.total_steps ?? session.plan.steps);
    plot.setAxes({ range: [0, 1.015 * (steps || 1)], title: "step" }, axis(run), context.theme);
    const pen = new Pen(plot.clear(), context.theme, plot);
    if (!run) return;
    draw(pen, toPixels, run);
    for (const change of run.changes) {
      const x = plot.toX(change.step);
      const fromTopToBottom = [0, plot.height].map((y) => [x, y]);
      pen.line(fromTopToBottom, context.theme.runs[0], 2, true);
    }
    if (!namesChanges) return;
    for (const { step, values } of run.changes) nameChange(pen, plot.toX(step), changeText(session, values));
  }
  return { element: h("section", { class: "chart" }, heading, plot.element), render };
}

/** @param {import("./session.js").Session} session @param {Record<string, any>} values */
function changeText(session, values) {
  const { settings } = session.choices.rules.find(({ name }) => name === session.run.form.rule);
  const written = (/** @type {any} */ value) => (typeof value === "number" ? formatNumber(value) : value);
  const moved = settings.filter(({ key }) => key in values);
  return moved.map(({ key, symbol, name }) => `${symbol || name} = ${written(values[key])}`).join(", ");
}

/** Write beside the mark, on the highest line that is free. @param {Pen} pen @param {number} x @param {string} text */
function nameChange(pen, x, text) {
  const reach = pen.context.measureText(text).width / 2 + 6 * pen.unit;
  const heights = [0.7, 1.9, 3.1, 4.3, 5.5].map((ems) => ems * pen.theme.size);
  const places = heights.flatMap((y) => [x + reach, x - reach].map((centre) => [centre, y]));
  pen.label(text, places, pen.theme.runs[0]);
}

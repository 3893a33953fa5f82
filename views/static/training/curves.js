/** The live charts of training loss and validation accuracy, with a mark wherever a run was changed. */

import { h, select, setText } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { formatNumber, percent, roundedUp } from "../shared/numbers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { isLive } from "./session.js";

/**
 * @typedef {import("./main.js").Context} Context
 * @typedef {import("./main.js").Part} Part
 * @typedef {import("./session.js").Run} Run
 * @typedef {import("./session.js").Session} Session
 * @typedef {(steps: ArrayLike<number>, values: ArrayLike<number>) => [number, number][]} ToPixels
 */

// A blow-up leaves through the top, and does not flatten the curve before it.
const HIGHEST_LOSS = 1e3;
const ACCURACY_FLOORS = [90, 80, 50, 0];
const LONGEST_NAME = 16; // characters. A longer one would cover the curves, so its run goes by number.
const ACROSS = { steps: "steps", images: "images seen", seconds: "seconds" };

/** @param {Context} context @returns {Part} */
export function lossChart(context) {
  const { session } = context;
  const options = Object.fromEntries(Object.entries(ACROSS).map(([key, name]) => [key, `by ${name}`]));
  const across = select("Chart against", options, (across) => session.look({ across }));
  const key = [h("span", { class: "line raw" }, "raw"), h("span", { class: "line" }, "smoothed")];
  return chart(context, {
    title: "Training loss E",
    tools: [...key, across],
    latest: (run) => (run.steps ? formatNumber(run.smoothed.at(-1)) : ""),
    // Whole decades, so that the axis seldom moves.
    axis(runs) {
      const low = Math.max(1e-7, Math.min(0.1, ...runs.map((run) => Math.min(...run.smoothed))));
      const high = Math.min(HIGHEST_LOSS, Math.max(...runs.map((run) => Math.max(...run.loss))));
      const top = high > 3 ? 10 ** Math.ceil(Math.log10(high)) : 3;
      return { range: [10 ** Math.floor(Math.log10(low)), top], log: true };
    },
    curve: (run) => [run.spent.steps, run.smoothed],
    underlay(pen, toPixels, run) {
      across.value = session.across;
      pen.context.globalAlpha = 0.35;
      pen.line(toPixels(run.spent.steps, run.loss), context.theme.runs[run.place], 1);
      pen.context.globalAlpha = 1;
    },
    isMain: true,
  });
}

/** @param {Context} context @returns {Part} */
export function accuracyChart(context) {
  return chart(context, {
    title: "Validation accuracy",
    latest: (run) => (run.validation_accuracy.length ? percent(run.validation_accuracy.at(-1)) : ""),
    // It follows the run in view, so that one failure does not squeeze all the others into a line.
    axis() {
      const lowest = 100 * Math.min(0.9, ...(context.session.run?.validation_accuracy ?? []));
      return { range: [ACCURACY_FLOORS.find((floor) => floor <= lowest), 100], title: "% correct" };
    },
    curve: (run) => [run.validation_steps, run.validation_accuracy.map((share) => 100 * share)],
  });
}

/** The steps, images or seconds that a run had spent by a step. @param {Run} run @param {string} across @param {number} step */
function spentBy({ spent }, across, step) {
  if (across === "steps") return step;
  const report = Math.min(Math.ceil(step / spent.steps[0]), spent.steps.length) - 1;
  return report < 0 ? 0 : (spent[across][report] * step) / spent.steps[report];
}

/** Where the longest run ends, or is likely to. @param {Session} session */
function rightEnd({ runs, across, plan, form }) {
  const ends = runs.map((run) => spentBy(run, across, isLive(run) ? run.total_steps : run.steps) || 0);
  const planned = { steps: plan.steps, images: plan.steps * form.batch }[across];
  const end = Math.max(0, ...ends) || planned || 10;
  return across === "steps" ? 1.015 * end : roundedUp(end);
}

/**
 * @param {Context} context
 * @param {object} kind
 * @param {string} kind.title
 * @param {HTMLElement[]} [kind.tools]
 * @param {(run: Run) => string} kind.latest
 * @param {(runs: Run[]) => import("../shared/plot.js").Axis} kind.axis
 * @param {(run: Run) => [ArrayLike<number>, ArrayLike<number>]} kind.curve steps, and the values at them
 * @param {(pen: Pen, toPixels: ToPixels, run: Run) => void} [kind.underlay] for the run in view
 * @param {boolean} [kind.isMain] whether runs and their changes are named in full
 * @returns {Part}
 */
function chart(context, { title, tools = [], latest, axis, curve, underlay, isMain = false }) {
  const { session, signal } = context;
  const margin = { l: 3.6, r: 1.2, t: 0.7, b: 2.8 };
  const plot = new Plot({ label: `${title} of each run`, margin, signal, onresize: render });
  const value = h("strong");
  const heading = h(
    "div",
    { class: "row heading" },
    h("h2", {}, title),
    value,
    h("span", { class: "grow" }),
    ...tools,
  );

  /** @param {Run} run @param {number} step */
  const toX = (run, step) => plot.toX(spentBy(run, session.across, step));
  /** @param {Run} run @returns {ToPixels} */
  const pixelsOf = (run) => (steps, values) =>
    Array.from(steps, (step, i) => [toX(run, step), plot.toY(values[i])]);

  function render() {
    const { runs, run: shown, across } = session;
    const { theme } = context;
    setText(value, shown ? latest(shown) : "");
    heading.style.setProperty("--run", theme.runs[shown?.place ?? 0]);
    if (!plot.width) return;
    plot.setAxes({ range: [0, rightEnd(session)], title: ACROSS[across] }, axis(runs), theme);
    const pen = new Pen(plot.clear(), theme, plot);
    if (!shown) return;
    underlay?.(pen, pixelsOf(shown), shown);
    const marks = marksOf(session, shown).map(({ step, text }) => ({ x: toX(shown, step), text }));
    for (const { x } of marks) {
      const fromTopToBottom = [0, plot.height].map((y) => [x, y]);
      pen.line(fromTopToBottom, theme.ink, 2, true);
    }
    const lines = runs
      .map((run) => ({ run, pixels: pixelsOf(run)(...curve(run)) }))
      .filter(({ pixels }) => pixels.length);
    for (const { run, pixels } of lines) {
      pen.trail(pixels, run.place, 60);
      pen.shapes(pixels.slice(-1), shapeOf(run.place), 6, { fill: theme.runs[run.place] });
    }
    if (runs.length > 1)
      for (const { run, pixels } of lines) nameRun(pen, run, pixels, isMain && runs.length <= 4);
    if (isMain) for (const { x, text } of marks) nameMark(pen, x, text, theme.runs[shown.place]);
  }
  return { element: h("section", { class: "chart" }, heading, plot.element), render };
}

/** Each switch of rule so far, and each moved setting. @param {Session} session @param {Run} run */
function marksOf(session, { racer, switches, changes, steps }) {
  const ruleAt = (/** @type {number} */ step) =>
    session.rule(racer[switches.filter((at) => at <= step).length].rule);
  const written = (/** @type {any} */ value) => (typeof value === "number" ? formatNumber(value) : value);
  const moves = changes.map(({ step, values }) => {
    const moved = ruleAt(step).settings.filter(({ key }) => key in values);
    return {
      step,
      text: moved.map(({ key, symbol, name }) => `${symbol || name} = ${written(values[key])}`).join(", "),
    };
  });
  return [
    ...switches.filter((step) => step < steps).map((step) => ({ step, text: ruleAt(step).title })),
    ...moves,
  ];
}

/** Beside the line's end, or further back where that is taken. @param {Pen} pen @param {Run} run @param {[number, number][]} pixels @param {boolean} inFull */
function nameRun(pen, { place, title }, pixels, inFull) {
  const text = inFull && title.length <= LONGEST_NAME ? `${place + 1} ${title}` : String(place + 1);
  const visible = pixels.filter((pixel) => pen.holds(pixel));
  const anchors = [1, 0.8, 0.6, 0.4]
    .map((share) => visible[Math.ceil(share * visible.length) - 1])
    .filter(Boolean);
  const places = anchors.flatMap((pixel) => {
    // To the left lies the line itself.
    const [above, right, below, , , belowLeft, aboveLeft] = pen.around(pixel, text, 9);
    return [above, right, below, aboveLeft, belowLeft];
  });
  pen.label(text, places, pen.theme.runs[place]);
}

/** Write beside the mark, on the highest line that is free. @param {Pen} pen @param {number} x @param {string} text @param {string} colour */
function nameMark(pen, x, text, colour) {
  const reach = pen.context.measureText(text).width / 2 + 6 * pen.unit;
  const heights = [0.7, 1.9, 3.1, 4.3, 5.5].map((ems) => ems * pen.theme.size);
  const places = heights.flatMap((y) => [x + reach, x - reach].map((centre) => [centre, y]));
  pen.label(text, places, colour);
}

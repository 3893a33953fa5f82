/** How the runs compare: a chart by step or by evaluations, or a ranking. */

import { formatNumber, h, segments, select } from "../shared/dom.js";
import { shapeOf, swatch } from "../shared/markers.js";
import { Plot } from "../shared/plot.js";
import { Pen, upTo } from "./pen.js";
import { surfaceOf } from "./session.js";

const MEASURES = {
  error: "error E",
  gradient: "gradient |g|",
  step: "step length",
  distance: "distance to minimum",
};
const AGAINST = { steps: "by step", evaluations: "by evaluation" };
// Redrawing Plotly's axes takes longer than a frame, so they wait for the hand to rest.
const SETTLE_MS = 250;

/** @param {import("./main.js").Context} context */
function chart(context) {
  const { session, playback, signal } = context;
  const margin = { l: 3.9, r: 1.1, t: 0.5, b: 1.5 };
  const plot = new Plot({ label: "Chart of each run's progress", margin, onresize: paint, signal });
  let [axes, subject, timer] = [null, "", 0];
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

  function render() {
    const { picture } = session;
    const { measure, against } = picture.scene.view;
    const wanted = JSON.stringify([
      { ...surfaceOf(picture.scene), surface: session.surface.name },
      measure,
      against,
      picture.scene.steps,
    ]);
    clearTimeout(timer);
    if (wanted !== subject) [axes, subject] = [picture.axes, wanted];
    else if (picture.runs.every((run) => run.status !== "diverged")) {
      timer = setTimeout(() => {
        axes = picture.axes;
        paint();
      }, SETTLE_MS);
    }
  }
  return { element: plot.element, render, paint };
}

/** @param {import("./main.js").Context} context */
function ranking({ session, theme }) {
  const { runs, scene } = session.picture;
  const cost = scene.view.against;
  const isDone = (run) => run.status === "converged";
  const finalError = (run) => (run.status === "diverged" ? Number.NaN : run.loss.at(-1));
  const score = (run) =>
    isDone(run) ? run[cost] : Number.isFinite(finalError(run)) ? finalError(run) : Number.MAX_VALUE;
  const order = [...runs.keys()].sort(
    (a, b) => isDone(runs[b]) - isDone(runs[a]) || score(runs[a]) - score(runs[b]),
  );
  const rows = order.map((index) => {
    const run = runs[index];
    const name = h(
      "span",
      { class: "row" },
      swatch(index, theme.runs[index]),
      session.rule(scene.optimizers[index].name).title,
    );
    const costs = isDone(run)
      ? [run.steps, run.evaluations].map((count) => h("td", {}, count.toLocaleString("en")))
      : [h("td", { colspan: 2, class: "soft" }, run.status)];
    return h("tr", {}, h("td", {}, name), ...costs, h("td", {}, formatNumber(finalError(run), 2)));
  });
  const header = (key, text) => h("th", { "aria-sort": key === cost && "ascending" }, text);
  const head = h(
    "tr",
    {},
    header("", "Rule"),
    header("steps", "Steps"),
    header("evaluations", "Evals"),
    header("", "E"),
  );
  return h("table", { "aria-label": "Ranking" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function progressPanel(context) {
  const { session } = context;
  const [curves, table] = [chart(context), h("div", { class: "ranking", hidden: true })];
  const measure = select("Chart shows", MEASURES, (value) => session.look({ measure: value }));
  const against = select("Compare by", AGAINST, (value) => session.look({ against: value }));
  const tabs = segments("Comparison", { chart: "Chart", ranking: "Rank" }, (tab) => {
    table.hidden = tab === "chart";
    measure.hidden = curves.element.hidden = !table.hidden;
    render();
    curves.paint();
  });

  function render() {
    tabs.set(table.hidden ? "chart" : "ranking");
    measure.value = session.scene.view.measure;
    against.value = session.scene.view.against;
    curves.render();
    if (!table.hidden) table.replaceChildren(ranking(context));
  }
  const heading = h("div", { class: "row choices" }, tabs.element, measure, against);
  return {
    element: h("section", { class: "progress", "aria-label": "Progress" }, heading, curves.element, table),
    render,
    animate: curves.paint,
  };
}

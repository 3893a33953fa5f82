/** The runs in order: those that converged by what it cost them, then the others by their final E. */

import { h, select } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count, formatNumber } from "../shared/numbers.js";
import { COSTS } from "./chart.js";

/** @param {import("./context.js").Context} context */
function table({ session, theme }) {
  const { runs, scene } = session.picture;
  const cost = scene.view.against;
  const isDone = (run) => run.status === "converged";
  const finalError = (run) => (run.status === "diverged" ? Number.NaN : run.loss.at(-1));
  const score = (run) =>
    isDone(run) ? run[cost] : Number.isFinite(finalError(run)) ? finalError(run) : Number.MAX_VALUE;
  const order = [...runs.keys()].sort(
    (a, b) =>
      isDone(runs[b]) - isDone(runs[a]) ||
      runs[b].is_global - runs[a].is_global ||
      score(runs[a]) - score(runs[b]),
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
      ? [run.steps, run.evaluations].map((spent) => h("td", {}, count(spent)))
      : [h("td", { colspan: 2, class: "soft" }, run.status)];
    return h("tr", {}, h("td", {}, name), ...costs, h("td", {}, formatNumber(finalError(run), 2)));
  });
  const header = (key, text) => h("th", { "aria-sort": key === cost && "ascending" }, text);
  const head = h(
    "tr",
    {},
    header("", "Method"),
    header("steps", "Steps"),
    header("evaluations", "Evals"),
    header("", "E"),
  );
  return h("table", { "aria-label": "Ranking" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/** @param {import("./context.js").Context} context @returns {import("./comparison.js").Tab} */
export function ranking(context) {
  const element = h("div", { class: "ranking" });
  const costs = select("Rank", COSTS, (against) => context.session.look({ against }));
  return {
    element,
    options: [costs],
    render() {
      costs.value = context.session.scene.view.against;
      element.replaceChildren(table(context));
    },
  };
}

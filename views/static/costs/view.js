/** The measurements' charts and legend, for this page and for a lesson. */

import { h } from "../shared/dom.js";
import { swatch } from "../shared/markers.js";
import { count } from "../shared/numbers.js";
import { onRestyle, themeOf } from "../shared/theme.js";
import { CHARTS, costChart } from "./charts.js";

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
export function costsView(root, signal) {
  const context = { report: null, signal, theme: themeOf(root) };
  const legend = h("div", { class: "legend" });
  const charts = CHARTS.map((kind) => costChart(context, kind));

  function render() {
    legend.replaceChildren(...(context.report ? legendOf(context.report, context.theme) : []));
    for (const chart of charts) chart.render();
  }
  onRestyle(root, signal, (theme) => {
    context.theme = theme;
    render();
  });

  return {
    legend,
    charts: h("div", { class: "charts" }, ...charts.map(({ element }) => element)),
    /** @param {Record<string, any> | null} report as experiments/fitting/costs.py writes it */
    show(report) {
      if (report?.cells.length === context.report?.cells.length) return;
      context.report = report;
      render();
    },
  };
}

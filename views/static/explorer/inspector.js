/** While playback is paused: the selected run's next step, with its numbers and charts. */

import { h, setText, showFormula } from "../shared/dom.js";
import { axisLayout, baseLayout, drawPlotly, purgePlotly } from "../shared/plot.js";

const SYMBOLS = { dots: "circle", rings: "circle-open", crosses: "x" };

/**
 * @param {HTMLElement} box
 * @param {any} chart as in experiments/drawing/explanation.py
 * @param {import("../shared/theme.js").Theme} theme
 * @param {string} runColour
 */
function drawChart(box, chart, theme, runColour) {
  const traces = chart.marks.map(({ kind, points, tone }) => {
    const color = tone === "run" ? runColour : theme.ink;
    const [x, y] = [0, 1].map((axis) => points.filter((_, i) => i % 2 === axis));
    const style = SYMBOLS[kind]
      ? {
          mode: "markers",
          marker: {
            color,
            symbol: SYMBOLS[kind],
            size: kind === "rings" ? 12 : 7,
            line: { width: kind === "rings" ? 2 : 0 },
          },
        }
      : { mode: "lines", line: { color, width: 2.4, dash: kind === "dashes" ? "dot" : "solid" } };
    return { x, y, ...style };
  });
  const base = baseLayout(theme);
  const isNarrow = box.clientWidth < 14 * theme.size;
  const layout = {
    ...base,
    font: { ...base.font, size: 0.82 * theme.size },
    width: box.clientWidth,
    height: box.clientHeight,
    margin: { l: isNarrow ? 4 : 30, r: 6, t: 2, b: 20 },
    xaxis: { ...axisLayout({}, theme), nticks: isNarrow ? 3 : 5, automargin: true },
    yaxis: {
      ...axisLayout({ log: chart.log, range: chart.y_range }, theme),
      nticks: 4,
      automargin: true,
      visible: !isNarrow,
    },
  };
  drawPlotly(box, traces, layout);
}

const KEYS = { line: "—", dashes: "┄", dots: "●", rings: "○", crosses: "×" };

/** @param {import("./context.js").Context} context @returns {import("./context.js").Part} */
export function inspectorPanel(context) {
  const { session, signal } = context;
  const [title, formula] = [h("h2"), h("div", { class: "formula" })];
  const [warning, remarks] = [h("p", { class: "problem" }), h("p", { class: "soft" })];
  const figures = [0, 1].map(() => {
    const [caption, box] = [h("figcaption"), h("div", { "aria-hidden": "true" })];
    signal.addEventListener("abort", () => purgePlotly(box));
    return { element: h("figure", {}, caption, box), caption, box };
  });
  const charts = h("div", { class: "figures" }, ...figures.map((figure) => figure.element));
  const element = h(
    "section",
    { class: "card inspector", "aria-label": "This step", hidden: true },
    title,
    formula,
    warning,
    charts,
    remarks,
  );

  let timer = 0;
  return {
    element,
    render() {
      const { scene } = session.picture;
      const explanation = !context.isVeiled && session.picture.explanation;
      element.hidden = !explanation;
      clearTimeout(timer);
      if (!explanation) return;
      const { selected } = scene.view;
      const colour = context.theme.runs[selected];
      setText(
        title,
        `${session.rule(scene.optimizers[selected].name).title}: step ${explanation.step} → ${explanation.step + 1}`,
      );
      showFormula(formula, explanation.lines);
      setText(warning, explanation.warning);
      setText(remarks, explanation.remarks.join(" "));
      charts.hidden = !explanation.charts.length;
      for (const [i, figure] of figures.entries()) figure.element.hidden = !explanation.charts[i];
      // Plotly would hold up a scrubbing hand, so it waits for a gap.
      timer = setTimeout(() => {
        for (const [i, chart] of explanation.charts.entries()) {
          const keys = chart.marks
            .filter((mark) => mark.label)
            .map(({ kind, label, tone }) =>
              h("span", { style: tone === "run" && `color: ${colour}` }, `${KEYS[kind]} ${label}`),
            );
          figures[i].caption.replaceChildren(h("b", {}, chart.title), ...keys);
          drawChart(figures[i].box, chart, context.theme, colour);
        }
      }, 40);
    },
  };
}

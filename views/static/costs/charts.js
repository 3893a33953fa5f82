/** Log–log charts of the measurements, with a line for each method. */

import { h } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";

/**
 * @typedef {Record<string, any>} Cell one method at one size, as experiments/fitting/costs.py writes it
 * @typedef {{title: string, range: [number, number], of: (cell: Cell) => number}} Measure
 * @typedef {{title: string, x: Measure, y: Measure, slopes: number[]}} Kind
 */

const SLOPE_NAMES = { 1: "O(n)", 2: "O(n²)", 3: "O(n³)" };

/** @type {Record<string, Measure>} */
const { WEIGHTS, MEMORY, STEP, TIME } = {
  WEIGHTS: { title: "weights n", range: [9, 12_000], of: (cell) => cell.weights },
  MEMORY: { title: "megabytes", range: [3e-3, 500], of: (cell) => cell.memory / 1e6 },
  STEP: { title: "milliseconds", range: [1e-3, 5e3], of: (cell) => 1e3 * cell.step_seconds },
  TIME: { title: "milliseconds", range: [0.1, 1e4], of: (cell) => 1e3 * (cell.seconds ?? cell.longest) },
};

/** @type {Kind[]} */
export const CHARTS = [
  { title: "Memory", x: WEIGHTS, y: MEMORY, slopes: [1, 2] },
  { title: "Time for one step", x: WEIGHTS, y: STEP, slopes: [1, 2, 3] },
  { title: "Time to the target", x: WEIGHTS, y: TIME, slopes: [1, 2, 3] },
  { title: "Time to the target against memory", x: MEMORY, y: TIME, slopes: [] },
];

/** Guides that fan out from the lower left. @param {Pen} pen @param {Plot} plot @param {number[]} slopes */
function drawSlopes(pen, plot, slopes) {
  const decades = (/** @type {(value: number) => number} */ to) => to(10) - to(1);
  const [from, room] = [[0.3 * plot.width, plot.height], 1.6 * pen.theme.size];
  for (const slope of slopes) {
    const rise = (-slope * decades(plot.toY)) / decades(plot.toX);
    const run = Math.min(plot.width - from[0] - 2 * room, (plot.height - room) / rise);
    const to = [from[0] + run, from[1] - rise * run];
    pen.context.globalAlpha = 0.55;
    pen.line([from, to], pen.theme.ink, 1.3, true);
    pen.context.globalAlpha = 1;
    pen.label(SLOPE_NAMES[slope], pen.around(to, SLOPE_NAMES[slope], 3).slice(1), pen.theme.ink);
  }
}

/**
 * @param {{report: Record<string, any> | null, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} context
 * @param {Kind} kind
 */
export function costChart(context, { title, x, y, slopes }) {
  const margin = { l: 4.4, r: 0.8, t: 0.4, b: 2.8 };
  const plot = new Plot({
    label: `${title}, for each method`,
    margin,
    signal: context.signal,
    onresize: render,
  });

  function render() {
    if (!plot.width) return;
    const { theme, report } = context;
    const cells = report?.cells.filter((cell) => !cell.refusal) ?? [];
    const [across, up] = [x, y].map((measure) => {
      const [low, high] = measure.range;
      const values = cells.map(measure.of);
      const range = [Math.min(low, Math.min(...values) / 1.4), Math.max(high, 1.4 * Math.max(...values))];
      return { title: measure.title, range, log: true };
    });
    plot.setAxes(across, up, theme);
    const pen = new Pen(plot.clear(), theme, plot);
    drawSlopes(pen, plot, slopes);

    for (const [method, own] of Map.groupBy(cells, (cell) => cell.method)) {
      const colour = theme.runs[method];
      const pixels = own.map((cell) => [plot.toX(x.of(cell)), plot.toY(y.of(cell))]);
      pen.line(pixels, colour, 2.4);
      for (const [i, pixel] of pixels.entries()) {
        const hollow = y === TIME && !own[i].reached;
        pen.shapes([pixel], shapeOf(method), 4.4, { fill: hollow ? theme.paper : colour, edge: colour });
      }
    }
  }
  return { element: h("section", { class: "chart" }, h("h2", {}, title), plot.element), render };
}

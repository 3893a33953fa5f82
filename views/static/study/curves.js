/** Every ticked row's training loss. Both axes are logarithmic, so the start shows as well as the end. */

import { h } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";

const LOSS_LIMITS = [1e-6, 1e3];

/** @param {Record<string, any>[]} rows @returns {[number, number]} */
function lossRange(rows) {
  const losses = rows.flatMap(({ loss }) => [...loss]);
  const low = Math.max(LOSS_LIMITS[0], Math.min(0.1, ...losses));
  const high = Math.min(LOSS_LIMITS[1], Math.max(3, ...losses));
  return [10 ** Math.floor(Math.log10(low)), 1.5 * high];
}

/** Heights for labels, moved just enough to stay apart and in sight. @param {number[]} wanted in order @param {number} gap @param {number} room */
function spread(wanted, gap, room) {
  let above = -gap / 2;
  return wanted.map((height, i) => {
    const lowest = room - (wanted.length - i - 0.5) * gap;
    above = Math.min(Math.max(height, above + gap), lowest);
    return above;
  });
}

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function curves(context) {
  const { session, signal } = context;
  const margin = { l: 3.2, r: 0.4, t: 0.7, b: 2.8 };
  const plot = new Plot({
    label: "Training loss of each ticked row, by step",
    margin,
    signal,
    onresize: render,
  });

  function render() {
    if (!plot.width) return;
    const { theme } = context;
    const { rows, steps } = session.shown;
    const drawn = rows.filter(
      ({ key, loss }) => loss?.length && (session.drawn.has(key) || key === session.pointed),
    );
    const first = Math.min(steps / 10, ...drawn.map(({ loss_steps }) => loss_steps[0]));
    // The axis runs on past the last step, to leave room for the rows' numbers.
    const last = first * (steps / first) ** (plot.width / (plot.width - 2.2 * theme.size));
    const across = { range: [first, last], log: true, title: "steps" };
    plot.setAxes(across, { range: lossRange(drawn), log: true }, theme);

    const pen = new Pen(plot.clear(), theme, plot);
    const picked = drawn.find(({ key }) => key === session.pointed);
    const ends = drawn.map((row) => {
      const index = rows.indexOf(row);
      const colour = theme.runs[index % theme.runs.length];
      const height = (/** @type {number} */ loss) => Math.min(plot.toY(loss), plot.height - 5);
      const pixels = Array.from(row.loss_steps, (step, i) => [plot.toX(step), height(row.loss[i])]);
      pen.context.globalAlpha = picked && picked !== row ? 0.2 : 1;
      pen.line(pixels, colour, picked === row ? 3.6 : 2.4, row.is_ours);
      pen.shapes(pixels.slice(-1), shapeOf(index), 5, { fill: colour });
      return { text: `${index + 1}`, end: pixels.at(-1), colour };
    });
    pen.context.globalAlpha = 1;
    const gap = 1.2 * theme.size;
    const heights = spread(
      ends.sort((a, b) => a.end[1] - b.end[1]).map(({ end }) => end[1]),
      gap,
      plot.height,
    );
    for (const [i, { text, end, colour }] of ends.entries())
      pen.label(text, [[end[0] + gap, heights[i]]], colour);
  }
  return {
    element: h("section", { class: "chart" }, h("h2", {}, "Training loss E, smoothed"), plot.element),
    render,
  };
}

/** E along the straight line between two sets of weights. */

import { shapeOf } from "../shared/markers.js";
import { formatNumber } from "../shared/numbers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";

/**
 * @param {import("./main.js").Context} context
 * @param {import("./survey.js").Survey} survey
 * @returns {import("./main.js").Part}
 */
export function lineChart(context, survey) {
  const margin = { l: 3.6, r: 0.6, t: 0.4, b: 2.75 };
  const plot = new Plot({ label: "E along the line", margin, signal: context.signal, onresize: render });

  function render() {
    const { theme, session } = context;
    plot.element.hidden = !survey.line;
    plot.measure();
    if (!survey.line || !plot.width || !session.run) return;
    const { shares, errors } = survey.line;
    const top = Math.max(1e-3, ...errors.filter(Number.isFinite));
    const along = { range: [shares[0], shares.at(-1)], title: "share of the way" };
    plot.setAxes(along, { range: [-0.04 * top, 1.12 * top], title: "E" }, theme);
    const pen = new Pen(plot.clear(), theme, plot);
    const pixels = Array.from(shares, (share, at) => [plot.toX(share), plot.toY(errors[at])]);
    pen.line(pixels, theme.ink, 3);
    const other = session.runs.find(({ id }) => id === survey.cut.other);
    for (const [share, { place }] of [other ?? session.run, session.run].entries()) {
      const [at, colour] = [shares.indexOf(share), theme.runs[place]];
      const text = `${other ? `run ${place + 1}` : ["start", "end"][share]}: E = ${formatNumber(errors[at])}`;
      pen.shapes([pixels[at]], shapeOf(place), 7, { fill: colour });
      pen.label(text, pen.around(pixels[at], text, 16), colour);
    }
  }
  return { element: plot.element, render };
}

/** The price of being global: how often each run finds the global minimum, against its budget. */

import { h, setText } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { newestWins, Refusal } from "../shared/socket.js";
import { alone } from "./map-feed.js";

/** @param {import("./context.js").Context} context @returns {import("./comparison.js").Tab} */
export function successChart(context) {
  const { session, background, signal } = context;
  const margin = { l: 3.3, r: 1.3, t: 0.6, b: 3.1 };
  const plot = new Plot({ label: "Success rate against the budget", margin, onresize: paint, signal });
  const caption = h("p", { class: "soft" });
  /** By run. A curve stays, faded, until its successor comes. @type {{subject: string, curve: any}[]} */
  const curves = [];
  const subjects = () => {
    const { scene } = session.picture;
    return scene.optimizers.map((_, run) => JSON.stringify({ ...alone(scene, run), start: null }));
  };

  const fetch = newestWins(async () => {
    const wanted = subjects();
    const run = wanted.findIndex((subject, i) => subject !== curves[i]?.subject);
    if (run < 0 || plot.element.hidden) return;
    const curve = await background.ask("success", { scene: JSON.parse(wanted[run]) }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { refusal: error.message };
    });
    curves[run] = { subject: wanted[run], curve };
    paint();
    fetch();
  });

  function paint() {
    if (!session.picture) return;
    const wanted = subjects();
    const known = curves.slice(0, wanted.length);
    const sample = known.find((entry) => entry?.curve.budgets)?.curve;
    const described = sample && `Share of ${sample.seeds} seeds that find the global minimum`;
    setText(caption, described ?? known[0]?.curve.refusal ?? "Running many seeds…");
    plot.measure();
    if (!plot.width) return;
    const pen = new Pen(plot.clear(), context.theme, plot);
    if (!sample) return;
    const budgets = {
      title: "budget of evaluations",
      log: true,
      range: [sample.budgets[0] / 1.2, sample.budgets.at(-1) * 1.2],
    };
    plot.setAxes(budgets, { title: "%", range: [-4, 104] }, context.theme);
    known.forEach(({ subject, curve }, run) => {
      if (!curve.budgets) return;
      const colour = context.theme.runs[run];
      const pixels = Array.from(curve.budgets, (budget, i) => [
        plot.toX(budget),
        plot.toY(100 * curve.rates[i]),
      ]);
      pen.context.globalAlpha = subject === wanted[run] ? 1 : 0.3;
      pen.line(pixels, colour, 2.6);
      pen.shapes(pixels, shapeOf(run), 4.5, { fill: colour });
    });
  }

  return {
    element: plot.element,
    options: [caption],
    render() {
      paint();
      fetch();
    },
  };
}

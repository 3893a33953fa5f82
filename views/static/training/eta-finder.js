/** The loss after the same short run at each of many step sizes. */

import { h, setText } from "../shared/dom.js";
import { CROSS, shapeOf } from "../shared/markers.js";
import { count, formatNumber } from "../shared/numbers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { Refusal } from "../shared/socket.js";

const HIGHEST_LOSS = 3;

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function etaFinder(context) {
  const { session, signal } = context;
  const { etas } = session.choices;
  const margin = { l: 3.6, r: 1.2, t: 0.5, b: 2.8 };
  const plot = new Plot({
    label: "Validation loss after a short run, by η",
    margin,
    signal,
    onresize: render,
  });
  const phase = () => session.racers[session.selected][0];
  /** The trial that the form describes, leaving out all that the finder sets for itself. */
  function wanted() {
    const values = phase().values.schedule ? { ...phase().values, eta: 1, schedule: "constant" } : {};
    const order = session.order([[{ ...phase(), values }]]);
    return JSON.stringify({ ...order, recipe: { ...order.recipe, epochs: null } });
  }
  /** A loss is null where the numbers overflowed. */
  let sweep = { order: "", losses: [], steps: 0, busy: false, refusal: "" };

  async function find() {
    const mine = { order: wanted(), losses: [], steps: 0, busy: true, refusal: "" };
    sweep = mine;
    render();
    try {
      for (const eta of etas) {
        if (!mine.busy || mine.order !== wanted() || signal.aborted) break;
        const { loss, steps } = await session.socket.ask("training eta", { ...JSON.parse(mine.order), eta });
        Object.assign(mine, { steps, losses: [...mine.losses, loss] });
        render();
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      mine.refusal = error.message;
    }
    mine.busy = false;
    render();
  }
  const lowest = () => sweep.losses.indexOf(Math.min(...sweep.losses.filter((loss) => loss !== null)));
  const go = h("button", {
    type: "button",
    onclick: () => (sweep.busy ? Object.assign(sweep, { busy: false }) : find()),
  });
  const use = h("button", {
    type: "button",
    onclick: () => session.editPhase(0, { values: { ...phase().values, eta: etas[lowest()] } }),
  });
  const [title, note] = [h("h2"), h("p", { "aria-live": "polite" })];

  function render() {
    const { theme } = context;
    const { losses, steps, busy, refusal } = sweep.order === wanted() ? sweep : { losses: [] };
    const best = losses.length ? lowest() : -1;
    setText(title, `An η for ${session.rule(phase().rule).title}`);
    setText(go, busy ? "Stop trying" : `Try ${etas.length} step sizes`);
    setText(use, `Use η = ${formatNumber(etas[best])}`);
    use.hidden = busy || best < 0;
    const length = steps ? `${count(steps)} steps` : "a short run";
    const method = `Each point is ${length} from the same weights, with η held constant.`;
    const advice = use.hidden ? "" : " A longer run often does better with a little less than the best here.";
    setText(note, refusal || method + advice);
    note.className = refusal ? "problem" : "soft";
    if (!plot.width) return;

    const across = { range: [etas[0] / 1.5, 1.5 * etas.at(-1)], log: true, title: "η" };
    plot.setAxes(across, { range: [-0.3, 1.05 * HIGHEST_LOSS], title: "validation loss" }, theme);
    const pen = new Pen(plot.clear(), theme, plot);
    const isOff = (/** @type {number} */ i) => !((losses[i] ?? Infinity) < HIGHEST_LOSS);
    const pixels = losses.map((loss, i) => [plot.toX(etas[i]), plot.toY(isOff(i) ? HIGHEST_LOSS : loss)]);
    pen.line(pixels, theme.ink, 2.6);
    for (const [i, pixel] of pixels.entries())
      pen.shapes([pixel], isOff(i) ? CROSS : shapeOf(0), isOff(i) ? 7 : 4.5, { fill: theme.ink });
    const blownUp = pixels.find((_, i) => i > best && isOff(i));
    if (blownUp) pen.label("blows up", pen.around(blownUp, "blows up"), theme.runs[0]);
    if (best < 0) return;
    const text = `lowest: ${formatNumber(losses[best], 2)} at η = ${formatNumber(etas[best])}`;
    pen.shapes([pixels[best]], shapeOf(0), 8, { fill: theme.runs[1] });
    const [above, right, below, left] = pen.around(pixels[best], text, 10);
    pen.label(text, [below, right, left, above], theme.runs[1]);
  }
  return {
    element: h("div", { class: "finder" }, h("div", { class: "card" }, title, note, go, use), plot.element),
    render,
  };
}

/** Inside the run in view: what each hidden layer puts out, and how much gradient reaches each layer. */

import { h } from "../shared/dom.js";
import { shapeOf } from "../shared/markers.js";
import { count, formatNumber, percent } from "../shared/numbers.js";
import { Pen } from "../shared/pen.js";
import { Plot } from "../shared/plot.js";
import { newestWins } from "../shared/socket.js";
import { panel } from "./results.js";

const REFRESH_MS = 300;
const SMALLEST_GRADIENT = 1e-14;
const MOSTLY_FLAT = 0.85;

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function layersPanel(context) {
  const { session, signal } = context;
  const margin = { l: 3.4, r: 0.6, t: 0.5, b: 2.4 };
  const plot = new Plot({ label: "The size of each layer's gradient", margin, signal, onresize: draw });
  const [histograms, when] = [h("div", { class: "histograms" }), h("span")];
  const outputsNote = "Bars: now. Line: at the start. Where an output is flat, no gradient passes back.";
  const pictures = [
    panel("outputs", "Each hidden layer's outputs", when, histograms, outputsNote),
    panel(
      "gradients",
      "Gradient size",
      "",
      plot.element,
      "Root mean square. Solid: now. Dashed: at the start.",
    ),
  ];
  const empty = h(
    "p",
    { class: "soft" },
    "Press Start to see each layer's outputs and gradients as it learns.",
  );
  let [inside, asked, drawn] = [];

  const refresh = newestWins(async () => {
    const { run } = session;
    if (!run || asked === `${run.id} ${run.steps}`) return;
    asked = `${run.id} ${run.steps}`;
    const reply = await session.ask("layers", { run: run.id }).catch(() => null);
    inside = reply && { ...reply, place: run.place };
    draw();
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  });

  function draw() {
    const { theme } = context;
    if (!inside || !plot.width) return;
    const { first, latest, step, place } = inside;
    when.textContent = `step ${count(step)}`;
    histograms.style.setProperty("--run", theme.runs[place]);
    histograms.dataset.crowded = String(latest.outputs.length > 5);
    histograms.replaceChildren(
      ...latest.outputs.map((now, layer) => histogram(layer, now, first.outputs[layer])),
    );
    if (!latest.outputs.length)
      histograms.append(h("p", { class: "soft" }, "This network has no hidden layer."));
    drawGradients(plot, theme, place, first.gradient_sizes, latest.gradient_sizes);
  }

  return {
    element: h("div", { class: "results layers" }, empty, ...pictures),
    render() {
      empty.hidden = !!session.run;
      for (const picture of pictures) picture.hidden = !session.run;
      if (drawn !== context.theme) draw();
      drawn = context.theme;
      refresh();
    },
  };
}

/** @param {number} layer @param {Record<string, any>} now @param {Record<string, any>} first */
function histogram(layer, now, first) {
  // A square root keeps the thin tail in view beside ReLU's spike at 0.
  const tallest = Math.max(...now.shares, ...first.shares);
  const y = (/** @type {number} */ share) => 1 - 0.97 * Math.sqrt(share / tallest);
  /** On the latest range, which for ReLU grows as the run goes on. @param {Record<string, any>} outputs */
  const outline = ({ low, high, shares }) => {
    const x = (/** @type {number} */ edge) =>
      (low + ((high - low) * edge) / shares.length - now.low) / (now.high - now.low);
    return `M${x(0)} 1${Array.from(shares, (share, bin) => `V${y(share)}H${x(bin + 1)}`).join("")}V1`;
  };
  const label = `Layer ${layer + 1}: ${percent(now.flat, 0)} of its outputs are flat`;
  const picture = h("div", { class: "histogram", role: "img", "aria-label": label });
  picture.innerHTML = `<svg viewBox="0 0 1 1" preserveAspectRatio="none"><path d="${outline(now)}"/><path d="${outline(first)}"/></svg>`;
  const flat = h("span", { class: now.flat > MOSTLY_FLAT && "problem" }, `${percent(now.flat, 0)} flat`);
  const ends = [now.low, now.high].map((end) => h("span", {}, formatNumber(end, 2)));
  const name = h("b", {}, h("span", {}, "Layer "), `${layer + 1}`);
  return h("figure", {}, h("figcaption", {}, name, flat), picture, h("div", { class: "ends soft" }, ...ends));
}

/**
 * @param {Plot} plot @param {import("../shared/theme.js").Theme} theme @param {number} place
 * @param {(number | null)[]} first @param {(number | null)[]} latest null where it overflowed
 */
function drawGradients(plot, theme, place, first, latest) {
  const shown = (/** @type {number | null} */ size) => Math.max(size ?? 1e30, SMALLEST_GRADIENT);
  const decades = [...first, ...latest].map((size) => Math.log10(shown(size)));
  const range = [Math.floor(Math.min(-4, ...decades) - 0.1), Math.ceil(Math.max(-2, ...decades) + 0.1)];
  const across = { range: [0.5, latest.length + 0.5], title: "layer, from the input", grid: false };
  plot.setAxes(across, { range: range.map((decade) => 10 ** decade), log: true }, theme);
  const pen = new Pen(plot.clear(), theme, plot);
  const [then, now] = [first, latest].map((sizes) =>
    sizes.map((size, i) => [plot.toX(i + 1), plot.toY(shown(size))]),
  );
  pen.line(then, theme.ink, 1.6, true);
  pen.shapes(then, shapeOf(place), 3.5, { edge: theme.ink });
  pen.line(now, theme.runs[place], 3);
  pen.shapes(now, shapeOf(place), 6, { fill: theme.runs[place] });
  for (const [i, [x, y]] of now.entries()) {
    const text = latest[i] === 0 ? `${i + 1}: none` : String(i + 1);
    pen.label(text, pen.around([x, y], text, 8), theme.ink);
  }
}

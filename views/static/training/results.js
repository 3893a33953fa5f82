/** A finished run's test results. Until there are some, the digits that the network learns from. */

import { h } from "../shared/dom.js";
import { count, percent } from "../shared/numbers.js";
import { inkPaint, pictures, weightPaint } from "./pictures.js";

/** @typedef {import("../shared/theme.js").Theme} Theme */

const DIGITS = [..."0123456789"].map(Number);

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function resultsPanel(context) {
  const { session } = context;
  const element = h("div", { class: "results" });
  let shown = [];
  return {
    element,
    render() {
      const { theme } = context;
      const { test, units } = session.run ?? {};
      if (test === shown[0] && theme === shown[1]) return;
      shown = [test, theme];
      if (test) element.replaceChildren(confusion(test), mistakes(test, theme), weights(units));
      else element.replaceChildren(examples(session.choices, theme));
    },
  };
}

/** @param {string} name @param {string} title @param {Node | string} figure @param {Node} content @param {string} note */
export function panel(name, title, figure, content, note) {
  const heading = h("div", { class: "row heading" }, h("h2", {}, title), figure && h("strong", {}, figure));
  return h("section", { class: name }, heading, content, h("p", { class: "soft note" }, note));
}

/** @param {Record<string, any>} choices @param {Theme} theme */
function examples({ examples, images }, theme) {
  const grid = h(
    "div",
    { class: "grid" },
    ...pictures(examples, inkPaint(theme), (i) => `A written ${i % 10}`),
  );
  const note =
    `The network learns from ${count(images.training)} images like these. Another ${count(images.validation)} ` +
    `check it as it goes, and ${count(images.test)} test images score it once, at the end.`;
  return panel("examples", "The MNIST digits", "", grid, note);
}

/** @param {Record<string, any>} test */
function confusion({ accuracy, confusion: counts }) {
  const at = (/** @type {number} */ digit, /** @type {number} */ guess) => counts[10 * digit + guess];
  const commonest = Math.max(1, ...counts.filter((_, cell) => cell % 11));
  /** @param {number} digit @param {number} guess */
  const cell = (digit, guess) => {
    const look = digit === guess ? { class: "right" } : { style: `--share: ${at(digit, guess) / commonest}` };
    return h("td", look, String(at(digit, guess) || ""));
  };
  const header = (/** @type {string} */ scope, /** @type {number} */ digit) =>
    h("th", { scope }, String(digit));
  const table = h(
    "table",
    { "aria-label": "Confusion matrix" },
    h("tr", {}, h("td"), ...DIGITS.map((guess) => header("col", guess))),
    ...DIGITS.map((digit) => h("tr", {}, header("row", digit), ...DIGITS.map((guess) => cell(digit, guess)))),
  );
  const note = "Rows: the true digit. Columns: the network's answer.";
  return panel("confusion", "Test accuracy", percent(accuracy), table, note);
}

/** @param {Record<string, any>} test @param {Theme} theme */
function mistakes({ wrong, mistakes: { images, labels, guesses, confidence } }, theme) {
  const describe = (/** @type {number} */ i) =>
    `${labels[i]} read as ${guesses[i]}, ${percent(confidence[i], 1)} sure`;
  const figures = pictures(images, inkPaint(theme), describe).map((canvas, i) =>
    h(
      "figure",
      { title: describe(i) },
      canvas,
      h("figcaption", {}, `${labels[i]} → `, h("b", {}, `${guesses[i]}`)),
    ),
  );
  const grid = h("div", { class: "grid" }, ...figures);
  return panel(
    "mistakes",
    "Worst mistakes",
    "",
    grid,
    `True digit → answer. ${count(wrong)} were wrong in all.`,
  );
}

/** @param {Record<string, any>} units */
function weights(units) {
  const canvases = pictures(
    units.pictures,
    weightPaint,
    (i) => `Weights of unit ${units.numbers[i] + 1}`,
    units.side,
  );
  const which = canvases.length < units.count ? `Strongest ${canvases.length} of` : "All";
  const note = `${which} ${count(units.count)} units. Light +, dark −.`;
  const grid = h("div", { class: canvases.length > 6 ? "grid" : "grid few" }, ...canvases);
  return panel("weights", "First layer's weights", "", grid, note);
}

/** The study's findings as they come out here, and the notes under them. */

import { h, setText } from "../shared/dom.js";

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function findings({ session }) {
  const cards = session.shown.findings.map(({ claim }) => {
    const [word, evidence] = [h("strong"), h("p", { class: "soft" })];
    return {
      element: h("article", { class: "card" }, word, h("h3", {}, `“${claim}”`), evidence),
      word,
      evidence,
    };
  });
  return {
    element: h(
      "section",
      { class: "findings", "aria-label": "Findings" },
      ...cards.map(({ element }) => element),
    ),
    render() {
      for (const [index, { outcome, word, evidence }] of session.shown.findings.entries()) {
        cards[index].element.dataset.outcome = outcome;
        setText(cards[index].word, word);
        setText(cards[index].evidence, evidence);
      }
    },
  };
}

/** @param {{signs: {headers: string[], rows: string[][], text: string[]}, differences: string[]}} opening */
export function notes({ signs, differences }) {
  /** @param {string} outer @param {string} inner @param {string[]} texts */
  const each = (outer, inner, texts) => h(outer, {}, ...texts.map((text) => h(inner, {}, text)));
  const measured = h(
    "table",
    {},
    h("thead", {}, each("tr", "th", signs.headers)),
    h("tbody", {}, ...signs.rows.map((row) => each("tr", "td", row))),
  );
  return h(
    "div",
    { class: "notes" },
    h("section", {}, h("h2", {}, "Why RPROP fails at batch 64"), each("ol", "li", signs.text), measured),
    h("section", {}, h("h2", {}, "How this differs from the study"), each("ul", "li", differences)),
  );
}

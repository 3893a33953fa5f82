/** The list of lessons, with the one to take next at its head. */

import { h } from "../shared/dom.js";
import { addressOf } from "./address.js";

const ABOUT =
  "How neural networks learn, in short steps beside a live picture. Predict what will happen, press play, " +
  "then try it yourself. You only need to know what a gradient is.";

/** @param {number} lesson */
const href = (lesson) => addressOf({ lesson, step: 1 });

/** @param {import("./shelf.js").Entry} entry @param {boolean} isFinished */
function card({ number, title, summary }, isFinished) {
  const badge = h("span", { class: "badge" }, String(number));
  const name = h("b", {}, title, isFinished && h("span", { class: "tick" }, " ✓ finished"));
  const link = h("a", { href: href(number) }, badge, name, h("span", { class: "soft" }, summary));
  return h("li", { class: isFinished && "finished" }, link);
}

/** @param {import("./main.js").Page} page */
export function lessonIndex({ shelf }) {
  const element = h("div", { class: "index" });

  function render() {
    const { entries, finished } = shelf;
    const unfinished = entries.filter((entry) => !finished.includes(entry));
    const next = unfinished.find(({ number }) => number > (finished.at(-1)?.number ?? 0)) ?? unfinished[0];
    const invitation = next && `${finished.length ? "Go on" : "Begin"} with lesson ${next.number}`;
    const parts = [...Map.groupBy(entries, ({ part }) => part)].map(([part, own]) =>
      h(
        "section",
        {},
        part && h("h2", {}, part),
        h("ol", {}, ...own.map((entry) => card(entry, finished.includes(entry)))),
      ),
    );
    element.replaceChildren(
      h(
        "header",
        {},
        h("div", { class: "grow" }, h("h1", {}, "Lessons"), h("p", {}, ABOUT)),
        finished.length > 0 && h("p", { class: "soft" }, `${finished.length} of ${entries.length} finished`),
        next && h("a", { class: "button primary", href: href(next.number) }, invitation),
      ),
      h("div", { class: "parts" }, ...parts),
    );
  }
  return { element, render };
}

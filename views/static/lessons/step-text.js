/** A step's prose, its question and its challenge. */

import { h, setText } from "../shared/dom.js";
import { newestWins, Refusal } from "../shared/socket.js";

const ROUNDING = 2;
const SIZES = [1.15, 1.08, 1, 0.94, 0.88];

/** @param {string} tag @param {Record<string, any>} attributes @param {string} html that the server made safe */
const rich = (tag, attributes, html) => Object.assign(h(tag, attributes), { innerHTML: html });

/** @param {NonNullable<import("./shelf.js").Step["question"]>} question @param {() => void} onanswer */
function questionCard({ html, options, answer, why }, onanswer) {
  const buttons = options.map((option, index) =>
    h("button", { type: "button", onclick: () => choose(index) }, rich("span", {}, option)),
  );
  const outcome = h("p", { role: "status" });
  const asking = h(
    "p",
    { class: "asking" },
    h("b", { class: "tag" }, "Predict"),
    " ",
    rich("span", {}, html),
  );
  const choices = h("div", { class: "options" }, ...buttons);
  const element = h(
    "section",
    { class: "card question", "aria-label": "Question" },
    asking,
    choices,
    outcome,
  );

  /** @param {number | null} chosen null to show the answer to a whole room @returns {boolean} whether it was still open */
  function choose(chosen) {
    if (outcome.hasChildNodes() || chosen >= options.length) return false;
    for (const [index, button] of buttons.entries()) {
      button.ariaDisabled = "true";
      button.dataset.outcome = index === answer ? "right" : index === chosen ? "wrong" : "other";
    }
    const word = chosen === null ? "" : chosen === answer ? "Right. " : "Not quite. ";
    outcome.append(h("b", {}, word), rich("span", {}, why));
    onanswer();
    return true;
  }
  return { element, choose };
}

/**
 * @param {NonNullable<import("./shelf.js").Step["challenge"]>} challenge
 * @param {(attempt: object) => Promise<{solved: boolean, message: string}>} judge
 */
function challengeCard({ html, hint }, judge) {
  const status = h("p", { class: "standing", role: "status" });
  const element = h(
    "section",
    { class: "card challenge", "aria-label": "Challenge" },
    h("p", { class: "asking" }, h("b", { class: "tag" }, "Challenge"), " ", rich("span", {}, html)),
    status,
    hint && h("details", {}, h("summary", {}, "Hint"), rich("p", {}, hint)),
  );
  let latest = "";
  const ask = newestWins(async () => {
    const { solved, message } = await judge(JSON.parse(latest)).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return { solved: false, message: error.message };
    });
    element.dataset.solved = solved;
    setText(status, message);
  });
  return {
    element,
    /** @param {object} attempt */
    check(attempt) {
      if (latest === JSON.stringify(attempt)) return;
      latest = JSON.stringify(attempt);
      ask();
    },
  };
}

/** @param {import("./main.js").Page} page @param {{onanswer: () => void, onsolved: () => void}} listeners */
export function stepText({ socket, signal }, { onanswer, onsolved }) {
  const element = h("article", { class: "text", tabindex: 0, "aria-label": "This step's text" });
  let [question, challenge] = [null, null];

  /** Shrink a long text a little rather than have it scroll, and a wide formula until it fits. */
  function fit() {
    for (const size of SIZES) {
      element.style.setProperty("--size", String(size));
      if (element.scrollHeight <= element.clientHeight + ROUNDING) break;
    }
    for (const formula of element.querySelectorAll("math[display=block]")) {
      formula.style.setProperty("--fit", "1");
      const share = formula.clientWidth / formula.scrollWidth;
      if (share < 1) formula.style.setProperty("--fit", String(Math.max(0.7, 0.96 * share)));
    }
  }
  addEventListener("resize", fit, { signal });
  document.fonts.addEventListener("loadingdone", fit, { signal });
  element.addEventListener("toggle", fit, { capture: true });

  return {
    element,
    /** @param {import("./shelf.js").Step} step @param {import("./address.js").Place} place */
    show(step, place) {
      question =
        step.question &&
        questionCard(step.question, () => {
          onanswer();
          fit();
          question.element.scrollIntoView({ block: "start", behavior: "smooth" });
        });
      const judge = async (/** @type {object} */ attempt) => {
        const verdict = await socket.ask("check challenge", { ...place, ...attempt });
        if (verdict.solved && challenge === own) onsolved();
        return verdict;
      };
      const own = step.challenge && challengeCard(step.challenge, judge);
      challenge = own;
      const cards = [question, challenge].filter(Boolean).map((card) => card.element);
      element.replaceChildren(h("h2", {}, step.title), rich("div", { class: "prose" }, step.html), ...cards);
      element.scrollTop = 0;
      fit();
    },
    /** A challenge's standing would give away the answer to a question. @param {import("./pictures.js").Picture} picture */
    follow(picture) {
      if (challenge && !picture.isVeiled) challenge.check(picture.attempt());
    },
    fit,
    choose: (/** @type {number} */ index) => question?.choose(index),
    showAnswer: () => !!question?.choose(null),
  };
}

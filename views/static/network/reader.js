/** A pad to draw a digit on, the image that the network gets from it, and the network's answer. */

import { h, setText } from "../shared/dom.js";
import { percent } from "../shared/numbers.js";
import { newestWins } from "../shared/socket.js";
import { inkPaint, pictures } from "../training/pictures.js";
import { Pad } from "./pad.js";

const BLANK = { image: new Uint8Array(28 * 28), chances: new Float32Array(10), digit: null };

/** @param {import("./main.js").Context} context @returns {import("./main.js").Part} */
export function reader(context) {
  const { session } = context;
  let [answer, askedOf] = [BLANK, null];

  const read = newestWins(async () => {
    askedOf = session.run.id;
    const asking =
      pad.strokes.length > 0 && session.ask("read drawing", { run: askedOf, strokes: pad.strokes });
    answer = (await asking) || BLANK;
    show();
  });
  const pad = new Pad(context, read);
  const clear = h("button", { type: "button", onclick: () => pad.clear() }, "Clear");
  const seen = h("div", { class: "seen" });
  const [digit, chance] = [h("strong", { class: "digit" }), h("span", { class: "chance" })];
  const bars = Array.from(BLANK.chances, (_, label) => h("li", {}, h("span"), String(label)));

  function show() {
    const label = () => "The 28 × 28 image that the network sees";
    seen.replaceChildren(...pictures(answer.image, inkPaint(context.theme), label));
    setText(digit, String(answer.digit ?? "?"));
    setText(chance, answer === BLANK ? "" : percent(answer.chances[answer.digit], 1));
    for (const [label, bar] of bars.entries()) {
      bar.style.setProperty("--chance", answer.chances[label]);
      bar.classList.toggle("chosen", label === answer.digit);
      bar.title = percent(answer.chances[label], 1);
    }
    clear.disabled = !pad.strokes.length;
  }

  /** @param {string} caption @param {HTMLElement} content */
  const figure = (caption, content) => h("figure", {}, h("figcaption", { class: "soft" }, caption), content);
  const element = h(
    "section",
    { class: "card reader" },
    h("div", { class: "row" }, h("h2", { class: "grow" }, "Draw a digit"), clear),
    pad.element,
    h(
      "div",
      { class: "reading" },
      figure("It sees", seen),
      figure("It reads", h("div", { class: "answer", role: "status" }, digit, chance)),
    ),
    h("ol", { class: "chances", "aria-label": "The probability of each digit" }, ...bars),
  );
  let paintedIn;
  return {
    element,
    render() {
      if (askedOf !== session.run.id) read();
      if (paintedIn === context.theme) return;
      paintedIn = context.theme;
      pad.paint();
      show();
    },
  };
}

/** One step of a lesson: its text beside its picture, and the ways on from it. */

import { playbackKeys } from "../explorer/playback.js";
import { h, setText } from "../shared/dom.js";
import { presenter } from "../shared/presenting.js";
import { shareButton } from "../sharing/share.js";
import { addressOf } from "./address.js";
import { pictureFrame } from "./pictures.js";
import { stepText } from "./step-text.js";

/** @typedef {import("./address.js").Place} Place */

/** @param {import("./main.js").Page} page */
export function lessonScreen(page) {
  const { root, signal, shelf, go } = page;
  /** The step on screen, and the one asked for, which a quick hand may be ahead with. @type {Place | null} */
  let [shown, wanted] = [null, null];
  const frame = pictureFrame(page, pictureChanged);
  const text = stepText(page, {
    onanswer: () => frame.picture.release(),
    onsolved: () => isLast(shown) && shelf.finish(shown.lesson),
  });

  /** @param {Place} place */
  const isLast = ({ lesson, step }) => step === shelf.entries[lesson - 1].steps;
  function onward() {
    if (isLast(wanted)) shelf.finish(wanted.lesson);
    go(shelf.after(wanted));
  }
  const backward = () => shelf.before(wanted) && go(shelf.before(wanted));
  /** A clicker has one button for all that a step holds. */
  const goOn = () => (shown === wanted && (frame.picture.advance() || text.showAnswer())) || onward();

  function toggleProse() {
    element.classList.toggle("wordy");
    text.fit();
  }

  const presenting = presenter(
    root,
    signal,
    {
      onward: ["Play what is waiting, show the answer, then go to the next step", goOn],
      backward: ["The step before", backward],
      ...playbackKeys(() => frame.picture.playback),
      number: ["Choose the first, second… answer", text.choose],
      letter: ["Choose that answer", text.choose],
      reset: ["Start this step again", () => go(wanted)],
      text: ["While presenting, show or hide the text", toggleProse],
    },
    () => !!shown,
  );

  const [title, stepTitle] = [h("span"), h("span", { class: "step-title" })];
  const dots = h("nav", { class: "row dots", "aria-label": "Steps of this lesson" });
  const fullPage = h("a", { class: "button full-page" });
  const share = shareButton({ signal, explorer: () => frame.picture?.context });
  const back = h("button", { type: "button", onclick: backward }, "Back");
  const reset = h("button", { type: "button", onclick: () => go(wanted) }, "Reset");
  const next = h("button", { type: "button", class: "primary grow", onclick: onward });
  const element = h(
    "div",
    { class: "lesson" },
    h(
      "header",
      { class: "row" },
      h("a", { class: "button to-index", href: location.pathname }, "All lessons"),
      h("h1", { class: "grow", "aria-live": "polite" }, title, " ", stepTitle),
      dots,
      h("span", { class: "row" }, fullPage, share, presenting.buttons),
    ),
    text.element,
    frame.element,
    h("footer", { class: "row" }, back, reset, next),
  );

  function pictureChanged() {
    const { href, name } = frame.picture.fullPage() ?? {};
    fullPage.hidden = !href;
    if (href) fullPage.href = href;
    setText(fullPage, `Open ${name}`);
    text.follow(frame.picture);
  }

  /** @param {{title: string, steps: import("./shelf.js").Step[]}} lesson @param {Place} place */
  function show(lesson, place) {
    const step = lesson.steps[place.step - 1];
    if (shown?.lesson !== place.lesson) {
      const dot = ({ title }, i) => {
        const href = addressOf({ ...place, step: i + 1 });
        return h("a", { href, title, "aria-label": `Step ${i + 1}: ${title}` }, String(i + 1));
      };
      dots.replaceChildren(...lesson.steps.map(dot));
    }
    shown = place;
    Object.assign(element.dataset, { picture: step.picture, asks: !!step.question });
    for (const [i, dot] of [...dots.children].entries())
      dot.ariaCurrent = i + 1 === place.step ? "step" : null;
    setText(title, `${place.lesson}. ${lesson.title}`);
    setText(stepTitle, step.title);
    back.disabled = !shelf.before(place);
    reset.hidden = !step.controls.length;
    setText(next, !isLast(place) ? "Next" : shelf.after(place) ? "Next lesson" : "Finish");
    text.show(step, place);
    frame.show(step, { isVeiled: !!step.question, waits: presenting.isOn() });
    if (root.getBoundingClientRect().top < 0) element.scrollIntoView();
    lookAhead(lesson, place).catch(() => {});
  }

  /** Nothing is lost if this fails: the step then says so when its turn comes. @type {typeof show} */
  async function lookAhead({ steps }, place) {
    const ahead = steps.slice(place.step);
    if (ahead.length < 2 && shelf.entries[place.lesson])
      ahead.push((await shelf.lesson(place.lesson + 1)).steps[0]);
    await frame.prefetch(ahead, () => shown === place);
  }

  return {
    element,
    /** Fetch all that a step needs. @param {Place} place @returns {Promise<() => void>} shows it, all at once */
    async prepare(place) {
      wanted = place;
      const lesson = await shelf.lesson(place.lesson);
      await frame.prepare(lesson.steps[place.step - 1]);
      return () => show(lesson, place);
    },
    leave() {
      shown = null;
      presenting.stop();
      frame.leave();
    },
  };
}

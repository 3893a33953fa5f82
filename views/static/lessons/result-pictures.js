/** Lessons' pictures that other pages supply: speed against memory, and the MNIST study. */

import { costsView } from "../costs/view.js";
import { h } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { onRestyle, themeOf } from "../shared/theme.js";
import { curves } from "../study/curves.js";
import { Session } from "../study/session.js";
import { table } from "../study/table.js";

/**
 * @typedef {import("./pictures.js").Picture} Picture
 * @typedef {(page: import("./main.js").Page, onchange: () => void) => Promise<Picture>} Builder
 */

/**
 * Results have nothing to play, so a cover keeps them back.
 * @param {HTMLElement} results @param {string} href of their own page
 * @param {() => void} onchange @param {() => void} onshow
 * @returns {Picture}
 */
function covered(results, href, onchange, onshow) {
  const button = h("button", { type: "button", onclick: () => veil(false) }, "show the results");
  const cover = h("p", { class: "cover" }, h("span", {}, "Predict first, or ", button));
  /** @param {boolean} isVeiled */
  function veil(isVeiled) {
    [cover.hidden, results.hidden] = [!isVeiled, isVeiled];
    onchange();
  }
  return {
    element: h("div", { class: "results" }, cover, results),
    get isVeiled() {
      return results.hidden;
    },
    show(_, { isVeiled }) {
      veil(isVeiled);
      onshow();
    },
    release: () => veil(false),
    advance() {
      const wasVeiled = results.hidden;
      veil(false);
      return wasVeiled;
    },
    fullPage: () => ({ href, name: "its own page" }),
  };
}

/** @type {Builder} */
export async function costsPicture({ root, tell, signal }, onchange) {
  const { work, measure, status, legend, charts } = costsView(root, tell, signal);
  const results = h("div", { class: "costs-view" }, legend, charts, status);
  const begin = () => ["running", "done"].includes(work.state) || measure();
  const hide = () => work.state === "running" && work.stop();
  return Object.assign(covered(results, "speed_against_memory", onchange, begin), { hide });
}

/** @type {Builder} */
export async function studyPicture({ root, tell, signal }, onchange) {
  const session = new Session(new Socket(signal, tell), tell, signal);
  await session.loadShipped();
  const context = { session, signal, theme: themeOf(root) };
  const parts = [table(context), curves(context)];
  session.onchange = () => {
    for (const part of parts) part.render();
  };
  onRestyle(root, signal, (theme) => {
    context.theme = theme;
    session.onchange();
  });
  const results = h("div", { class: "study-view" }, ...parts.map(({ element }) => element));
  return covered(results, "study", onchange, session.onchange);
}

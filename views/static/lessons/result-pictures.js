/** Lessons' pictures that other pages supply: speed against memory, and the MNIST study. */

import { costsView } from "../costs/view.js";
import { h } from "../shared/dom.js";
import { keepRendering } from "../shared/page.js";
import { Socket } from "../shared/socket.js";
import { themeOf } from "../shared/theme.js";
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
 * @param {() => void} onchange
 * @returns {Picture}
 */
function covered(results, href, onchange) {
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
    show: (_, { isVeiled }) => veil(isVeiled),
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
export async function costsPicture({ root, socket, signal }, onchange) {
  const record = await socket.ask("recorded costs");
  const { legend, charts, show } = costsView(root, signal);
  show(record);
  const origin =
    `Measured on ${record.hardware}, to E = ${record.goal}. ` +
    "A line ends where its method would need too much memory or time.";
  const results = h("div", { class: "costs-view" }, legend, charts, h("p", { class: "soft" }, origin));
  return covered(results, "speed_against_memory", onchange);
}

/** @type {Builder} */
export async function studyPicture({ root, tell, signal }, onchange) {
  const session = new Session(new Socket(signal, tell), tell, signal);
  await session.loadShipped();
  const context = { session, signal, theme: themeOf(root) };
  const parts = [table(context), curves(context)];
  keepRendering(root, context, () => {
    for (const part of parts) part.render();
  });
  const results = h("div", { class: "study-view" }, ...parts.map(({ element }) => element));
  session.onchange();
  return covered(results, "study", onchange);
}

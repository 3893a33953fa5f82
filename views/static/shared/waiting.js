/** The sign that a page is waiting for the server, as it does while a new scene is compiled. */

import { h } from "./dom.js";

// A shorter wait is over before a sign could be read.
const UNNOTICED_MS = 400;

/** Waits can overlap, and then share one sign. @type {WeakMap<HTMLElement, {sign: HTMLElement, count: number}>} */
const waiting = new WeakMap();

/**
 * @template T
 * @param {HTMLElement} root
 * @param {Promise<T> | T} work
 * @returns {Promise<T>}
 */
export async function waitFor(root, work) {
  if (!waiting.has(root))
    waiting.set(root, { sign: h("p", { class: "waiting", role: "status" }, "Getting ready…"), count: 0 });
  const waits = waiting.get(root);
  const timer = setTimeout(() => {
    root.append(waits.sign);
    root.classList.add("kept-waiting");
  }, UNNOTICED_MS);
  waits.count += 1;
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    waits.count -= 1;
    if (!waits.count && waits.sign.parentNode) {
      waits.sign.remove();
      root.classList.remove("kept-waiting");
    }
  }
}

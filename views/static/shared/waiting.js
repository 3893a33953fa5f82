/** The sign that a page is waiting for the server, as it does while a new scene is compiled. */

import { h } from "./dom.js";

// A shorter wait is over before a sign could be read.
const UNNOTICED_MS = 400;

/**
 * @template T
 * @param {HTMLElement} root
 * @param {Promise<T> | T} work
 * @returns {Promise<T>}
 */
export async function waitFor(root, work) {
  const sign = h("p", { class: "waiting", role: "status" }, "Getting ready…");
  const timer = setTimeout(() => root.append(sign), UNNOTICED_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    sign.remove();
  }
}

/** Starts a view inside Streamlit's element, and stops it when the page changes. */

import { h, load } from "./dom.js";
import { waitFor } from "./waiting.js";

/** @type {WeakMap<HTMLElement, AbortController>} */
const running = new WeakMap();

/** @type {Map<string, Promise<unknown>>} */
const stylesheets = new Map();

/** @param {string} path */
function styleWith(path) {
  if (!stylesheets.has(path))
    stylesheets.set(path, load(h("link", { rel: "stylesheet", href: new URL(path, import.meta.url) })));
  return stylesheets.get(path);
}

/**
 * A view's main.js exports `start(root, signal)`; the signal aborts when the view is removed.
 * @param {HTMLElement} parent
 * @param {string} view
 */
export async function attach(parent, view) {
  if (running.has(parent)) return;
  const controller = new AbortController();
  running.set(parent, controller);
  const [{ start }] = await Promise.all([
    import(`../${view}/main.js`),
    styleWith("./style.css"),
    styleWith(`../${view}/style.css`),
  ]);
  if (controller.signal.aborted) return;
  const root = parent.appendChild(h("div", { class: `errorscape ${view}` }));
  controller.signal.addEventListener("abort", () => root.remove());
  await waitFor(root, start(root, controller.signal));
}

/** @param {HTMLElement} parent */
export function detach(parent) {
  running.get(parent)?.abort();
  running.delete(parent);
}

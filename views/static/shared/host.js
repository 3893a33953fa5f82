/** Starts a view inside Streamlit's element, and stops it when the page changes. */

import { h } from "./dom.js";

/** @type {WeakMap<HTMLElement, AbortController>} */
const running = new WeakMap();

/** @type {Map<string, Promise<unknown>>} */
const fetched = new Map();

/** @param {string} path @param {(url: string) => HTMLElement} tag */
function fetchOnce(path, tag) {
  if (!fetched.has(path)) {
    const element = document.head.appendChild(tag(new URL(path, import.meta.url).href));
    fetched.set(path, new Promise((resolve) => element.addEventListener("load", resolve)));
  }
  return fetched.get(path);
}

/** @param {string} href */
const stylesheet = (href) => h("link", { rel: "stylesheet", href });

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
    fetchOnce("../plotly.js", (src) => h("script", { src })),
    fetchOnce("./style.css", stylesheet),
    fetchOnce(`../${view}/style.css`, stylesheet),
  ]);
  if (controller.signal.aborted) return;
  const root = parent.appendChild(h("div", { class: `errorscape ${view}` }));
  controller.signal.addEventListener("abort", () => root.remove());
  await start(root, controller.signal);
}

/** @param {HTMLElement} parent */
export function detach(parent) {
  running.get(parent)?.abort();
  running.delete(parent);
}

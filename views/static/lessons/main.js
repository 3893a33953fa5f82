/** The lessons page: shows the index or one step of a lesson, whichever the address names. */

import { connect } from "../shared/page.js";
import { waitFor } from "../shared/waiting.js";
import { addressOf, readAddress } from "./address.js";
import { lessonIndex } from "./index.js";
import { lessonScreen } from "./screen.js";
import { Shelf } from "./shelf.js";

/**
 * @typedef {object} Page
 * @property {HTMLElement} root
 * @property {AbortSignal} signal
 * @property {import("../shared/socket.js").Socket} socket
 * @property {Shelf} shelf
 * @property {(message: string) => void} tell
 * @property {(place: import("./address.js").Place | null) => void} go to a step, or to the index
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { socket, tell } = connect(root, signal);
  const shelf = new Shelf(socket, (await socket.ask("lessons")).lessons);
  if (signal.aborted) return;

  const path = location.pathname;
  /** @type {Page} */
  const page = { root, signal, socket, shelf, tell, go };
  const [index, screen] = [lessonIndex(page), lessonScreen(page)];

  /** The browser's Back leaves a lesson, and does not retrace its steps. @type {Page["go"]} */
  function go(place) {
    const isSameLesson = place?.lesson === readAddress(shelf.entries).place?.lesson;
    history[isSameLesson ? "replaceState" : "pushState"](history.state, "", path + addressOf(place));
    follow();
  }

  let visits = 0;
  async function follow() {
    if (location.pathname !== path) return;
    const { place, problem } = readAddress(shelf.entries);
    const visit = ++visits;
    const show = place && (await waitFor(root, screen.prepare(place)).catch((error) => tell(error.message)));
    if (visit !== visits || signal.aborted) return;
    if (place && !show) return;
    tell(problem);
    const [entering, leaving] = place ? [screen, index] : [index, screen];
    leaving.element.remove();
    if (!entering.element.isConnected) root.prepend(entering.element);
    if (place) show();
    else {
      screen.leave();
      index.render();
    }
  }

  /** Links to this page, Streamlit's own included, change the view without loading it again. @param {MouseEvent} event */
  function followLink(event) {
    const link = event.target.closest?.("a[href]");
    if (link?.pathname !== path || link.download || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(readAddress(shelf.entries, link.search).place);
  }
  document.addEventListener("click", followLink, { signal, capture: true });
  addEventListener("popstate", follow, { signal });
  await follow();
}

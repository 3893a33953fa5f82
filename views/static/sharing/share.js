/** The Share button. Its dialog, and all that the dialog needs, loads at the first press. */

import { h } from "../shared/dom.js";

/**
 * @typedef {import("../explorer/context.js").Context} Explorer
 *
 * @typedef {object} Options
 * @property {AbortSignal} signal the page's, which ends the dialog and its connection
 * @property {Explorer | (() => Explorer | undefined)} [explorer] adds the exports, scene files and Python of
 *   its scene. A page that chooses its own scenes gives a function, and opens no files. Without it, there
 *   is only the link
 * @property {() => string} [link] the whole address to share, which is the page's own unless given. It is
 *   read again while the dialog is open, so a page may write its address a moment late
 * @property {() => string} [leftOut] a sentence on what the link does not hold, or ""
 */

/**
 * Put the button anywhere inside the view's root. Keys pressed in its dialog do not reach the page.
 * @param {Options} options
 * @returns {HTMLButtonElement}
 */
export function shareButton(options) {
  /** @type {Promise<{open: () => void}> | undefined} */
  let dialog;
  async function onclick() {
    const root = button.closest(".errorscape");
    dialog ??= import("./dialog.js").then(({ shareDialog }) => shareDialog(root, options));
    (await dialog).open();
  }
  const title = options.explorer ? "Link, QR code, pictures and files" : "Link and QR code";
  const button = h(
    "button",
    { type: "button", class: "share", "aria-haspopup": "dialog", title, onclick },
    "Share",
  );
  return button;
}

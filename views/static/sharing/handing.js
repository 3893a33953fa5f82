/** Handing things over to the user: onto the clipboard, or as a file. */

import { h, setText } from "../shared/dom.js";

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The start of a file's name. It is never a user's text. @param {import("./share.js").Explorer} explorer */
export const stemOf = ({ session }) => session.picture.scene.surface?.name ?? "formula";

/** @param {HTMLTextAreaElement} box @returns {Promise<boolean>} whether its text is now on the clipboard */
async function copy(box) {
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    // Browsers keep navigator.clipboard from a page on plain http, as in a lecture room.
    box.focus();
    box.setSelectionRange(0, box.value.length);
    return document.execCommand("copy");
  }
}

/** @param {string} label @param {HTMLTextAreaElement} box @param {(text: string, isProblem?: boolean) => void} say */
export function copyButton(label, box, say) {
  const button = h("button", { type: "button", class: "primary" }, label);
  button.addEventListener("click", async () => {
    if (!(await copy(box)))
      return say("The browser would not copy. The text is selected, so copy it by hand.", true);
    button.focus();
    setText(button, "Copied");
    setTimeout(() => setText(button, label), 2000);
  });
  button.ariaLive = "polite";
  return button;
}

/** The Share dialog: a tab for the link, and for a scene three more. */

import { h, iconButton, load, segments, setText } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { linkTab } from "./link-tab.js";

/**
 * What the tabs are built from.
 * @typedef {object} Tools
 * @property {import("./share.js").Options} options
 * @property {Socket} socket
 * @property {() => import("./share.js").Explorer} explorer
 * @property {(text: string, isProblem?: boolean) => void} say
 * @property {() => void} close
 *
 * @typedef {{element: HTMLElement, show: (signal: AbortSignal) => unknown}} Tab the signal aborts as it is hidden
 */

const TITLES = { link: "Link", export: "Export", file: "File", python: "Python" };

const styled = load(h("link", { rel: "stylesheet", href: new URL("style.css", import.meta.url) }));

/** @param {HTMLElement} root @param {import("./share.js").Options} options */
export async function shareDialog(root, options) {
  const message = h("p", { class: "said", role: "status" });
  /** @type {Tools} */
  const tools = {
    options,
    socket: new Socket(options.signal, (text) => tools.say(text, true)),
    explorer: () => (typeof options.explorer === "function" ? options.explorer() : options.explorer),
    say(text, isProblem = false) {
      setText(message, text);
      message.classList.toggle("problem", isProblem);
    },
    close: () => dialog.close(),
  };
  /** @type {Record<string, Tab>} */
  const tabs = { link: linkTab(tools) };
  if (options.explorer) {
    const [{ exportTab }, { fileTab, pythonTab }] = await Promise.all([
      import("./export-tab.js"),
      import("./scene-tabs.js"),
    ]);
    Object.assign(tabs, { export: exportTab(tools), file: fileTab(tools), python: pythonTab(tools) });
  }

  let [shown, showing] = ["link", new AbortController()];
  /** @param {string} name */
  async function show(name) {
    showing.abort();
    [shown, showing] = [name, new AbortController()];
    const { signal } = showing;
    chooser.set(name);
    tools.say("");
    for (const [other, { element }] of Object.entries(tabs)) element.hidden = other !== name;
    try {
      await tabs[name].show(signal);
    } catch (error) {
      if (!signal.aborted) tools.say(error.message, true);
    }
  }

  const chooser = segments("What to share", TITLES, show);
  const heading = h("strong", {}, "Share");
  const close = iconButton("close", "Close", tools.close);
  const dialog = h(
    "dialog",
    {
      class: "sharing",
      "aria-label": "Share",
      onclose: () => dialog.open || showing.abort(),
      onkeydown: (event) => event.stopPropagation(),
      // Only a press on the backdrop has the dialog itself as its target.
      onpointerdown: ({ target }) => target === dialog && dialog.close(),
    },
    h(
      "div",
      {},
      h("header", { class: "row" }, heading, chooser.element, close),
      ...Object.values(tabs).map(({ element }) => element),
      message,
    ),
  );
  options.signal.addEventListener("abort", () => showing.abort());
  await styled;
  root.append(dialog);
  return {
    open() {
      chooser.element.hidden = !tools.explorer()?.session.picture;
      heading.classList.toggle("alone", chooser.element.hidden);
      dialog.showModal();
      show(chooser.element.hidden ? "link" : shown);
    },
  };
}

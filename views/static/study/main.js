/** The study's page: builds the screen, and repaints it as a rerun goes on. */

import { h, notice } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { curves } from "./curves.js";
import { findings, notes } from "./findings.js";
import { Session } from "./session.js";
import { table } from "./table.js";
import { topBar } from "./top-bar.js";

/**
 * @typedef {{session: Session, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {{element: HTMLElement, render: () => void}} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const message = notice();
  root.append(message.element);
  const session = new Session(new Socket(signal, message.show), message.show, signal);
  await session.begin();
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, signal, theme: themeOf(root) };
  const parts = [topBar, table, curves, findings].map((part) => part(context));
  root.append(h("div", { class: "screen" }, ...parts.map(({ element }) => element)), notes(session.opening));

  session.onchange = () => {
    context.theme = themeOf(root);
    for (const part of parts) part.render();
  };
  onThemeChange(root, session.onchange);
  session.onchange();
}

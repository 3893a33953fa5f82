/** The study's page: builds the screen, and repaints it as a rerun goes on. */

import { h } from "../shared/dom.js";
import { connect, keepRendering } from "../shared/page.js";
import { themeOf } from "../shared/theme.js";
import { curves } from "./curves.js";
import { findings, notes } from "./findings.js";
import { Session } from "./session.js";
import { table } from "./table.js";
import { topBar } from "./top-bar.js";

/**
 * @typedef {{session: Session, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {import("../shared/page.js").Part} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { socket, tell } = connect(root, signal);
  const session = new Session(socket, tell, signal);
  await session.begin();
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, signal, theme: themeOf(root) };
  const parts = [topBar, table, curves, findings].map((part) => part(context));
  root.append(h("div", { class: "screen" }, ...parts.map(({ element }) => element)), notes(session.opening));

  keepRendering(root, context, () => {
    for (const part of parts) part.render();
  });
  session.onchange();
}

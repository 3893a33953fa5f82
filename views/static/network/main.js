/** The page Trained network: a finished run's error surface, and a pad on which to try its reading. */

import { connect, keepRendering } from "../shared/page.js";
import { themeOf } from "../shared/theme.js";
import { PageLink } from "../sharing/page-link.js";
import { reader } from "./reader.js";
import { invitation, runBar } from "./run-bar.js";
import { Session } from "./session.js";
import { stage } from "./stage.js";

/**
 * @typedef {{session: Session, link: PageLink, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {import("../shared/page.js").Part} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const [{ socket, tell }, link] = [connect(root, signal), new PageLink("network", signal)];
  const session = new Session(socket, tell, signal);
  const [linked] = await Promise.all([link.read(tell), session.refresh()]);
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, link, signal, theme: themeOf(root) };
  const [always, withRun] = [
    [runBar(context), invitation(context)],
    [stage(context, linked), reader(context)],
  ];
  root.append(...[...always, ...withRun].map(({ element }) => element));
  keepRendering(root, context, () => {
    for (const { element } of withRun) element.hidden = !session.run;
    for (const part of session.run ? [...always, ...withRun] : always) part.render();
  });
  // A run may have finished in another tab.
  addEventListener("focus", () => session.refresh(), { signal });
  session.onchange();
}

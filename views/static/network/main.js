/** The page Trained network: a finished run's error surface, and a pad on which to try its reading. */

import { notice } from "../shared/dom.js";
import { Socket } from "../shared/socket.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { reader } from "./reader.js";
import { invitation, runBar } from "./run-bar.js";
import { Session } from "./session.js";
import { stage } from "./stage.js";

/**
 * @typedef {{session: Session, theme: import("../shared/theme.js").Theme, signal: AbortSignal}} Context
 * @typedef {{element: HTMLElement, render: () => void}} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const { element: messageBox, show: tell } = notice();
  root.append(messageBox);
  const session = new Session(new Socket(signal, tell), tell, signal);
  await session.refresh();
  if (signal.aborted) return;

  /** @type {Context} */
  const context = { session, signal, theme: themeOf(root) };
  const [always, withRun] = [
    [runBar(context), invitation(context)],
    [stage(context), reader(context)],
  ];
  root.append(...[...always, ...withRun].map(({ element }) => element));

  session.onchange = () => {
    for (const { element } of withRun) element.hidden = !session.run;
    for (const part of session.run ? [...always, ...withRun] : always) part.render();
  };
  function restyle() {
    context.theme = themeOf(root);
    session.onchange();
  }
  onThemeChange(root, restyle);
  addEventListener("resize", restyle, { signal });
  // A run may have finished in another tab.
  addEventListener("focus", () => session.refresh(), { signal });
  session.onchange();
}

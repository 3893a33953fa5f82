/** The explorer: builds the screen, and repaints it as the session's state changes. */

import { h, notice } from "../shared/dom.js";
import { onThemeChange, themeOf } from "../shared/theme.js";
import { comparisonPanel } from "./comparison.js";
import { inspectorPanel } from "./inspector.js";
import { optimizerPanel } from "./optimizer-panel.js";
import { Playback, playbackBar } from "./playback.js";
import { runList } from "./run-list.js";
import { Session, SignedSocket, THE_END } from "./session.js";
import { stage } from "./stage.js";
import { surfacePanel } from "./surface-panel.js";

/**
 * What every part of the screen is built from.
 * @typedef {object} Context
 * @property {Session} session
 * @property {Playback} playback
 * @property {import("../shared/theme.js").Theme} theme
 * @property {SignedSocket} background for slow requests, so that they never hold up a slider
 * @property {AbortSignal} signal
 *
 * A part of the screen. `render` follows each reply, and `animate` each move of the playhead.
 * @typedef {{element: HTMLElement, render: () => void, animate?: () => void}} Part
 */

/** @param {HTMLElement} root @param {AbortSignal} signal */
export async function start(root, signal) {
  const messages = notice();
  root.append(messages.element);
  const session = new Session(new SignedSocket(signal, messages.show), messages.show, signal);
  const isFirstVisit = await session.begin();
  if (signal.aborted) return;

  const playback = new Playback(session, signal);
  /** @type {Context} */
  const context = { session, playback, signal, background: new SignedSocket(signal), theme: themeOf(root) };
  const columns = {
    centre: [stage(context), playbackBar(context)],
    left: [surfacePanel(context), optimizerPanel(context)],
    right: [runList(context), comparisonPanel(context), inspectorPanel(context)],
  };
  for (const [name, parts] of Object.entries(columns)) {
    root.append(h("div", { class: `column ${name}` }, ...parts.map((part) => part.element)));
  }

  const parts = Object.values(columns).flat();
  playback.onmove = () => {
    for (const part of parts) part.animate?.();
    session.showGroundAt(playback.time < playback.end ? Math.floor(playback.time) : THE_END);
  };
  session.onchange = () => {
    for (const part of parts) part.render();
    playback.onmove();
  };
  const restyle = () => {
    context.theme = themeOf(root);
    if (session.picture) session.onchange();
  };
  onThemeChange(root, restyle);
  addEventListener("resize", restyle, { signal });

  await session.redraw();
  if (isFirstVisit && !matchMedia("(prefers-reduced-motion: reduce)").matches) playback.play();
}

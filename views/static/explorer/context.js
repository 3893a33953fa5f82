/** What the parts of a race's screen share, in the explorer and in a lesson, and what keeps them up to date. */

import { onRestyle, themeOf } from "../shared/theme.js";
import { waitFor } from "../shared/waiting.js";
import { Playback } from "./playback.js";
import { Session, SignedSocket, THE_END } from "./session.js";

/**
 * @typedef {object} Context
 * @property {Session} session
 * @property {Playback} playback
 * @property {import("../shared/theme.js").Theme} theme
 * @property {SignedSocket} background for slow requests, so that they never hold up a slider
 * @property {AbortSignal} signal
 * @property {(key: "start" | "points") => boolean} allows whether the hand may move these on a picture
 * @property {boolean} isVeiled whether the outcome is kept back, so that it can be predicted
 *
 * A part of the screen. `render` follows each reply, and `animate` each move of the playhead.
 * @typedef {{element: HTMLElement, render: () => void, animate?: () => void}} Part
 */

/** @param {HTMLElement} root @param {(message: string) => void} tell @param {AbortSignal} signal @returns {Context} */
export function raceContext(root, tell, signal) {
  const session = new Session(new SignedSocket(signal, tell), tell, (work) => waitFor(root, work), signal);
  return {
    session,
    signal,
    playback: new Playback(session, signal),
    background: new SignedSocket(signal),
    theme: themeOf(root),
    allows: () => true,
    isVeiled: false,
  };
}

/** @param {Context} context @param {HTMLElement} root @param {Omit<Part, "element">[]} parts */
export function keepPainted(context, root, parts) {
  const { session, playback, signal } = context;
  playback.onmove = () => {
    for (const part of parts) part.animate?.();
    session.showGroundAt(playback.time < playback.end ? Math.floor(playback.time) : THE_END);
  };
  session.onchange = () => {
    for (const part of parts) part.render();
    playback.onmove();
  };
  onRestyle(root, signal, (theme) => {
    context.theme = theme;
    if (session.picture) session.onchange();
  });
}

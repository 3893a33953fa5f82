/** Gathers all that an export shows into plain data, from which sheet.js can paint any moment. */

import { h } from "../shared/dom.js";
import { widened } from "../shared/framing.js";
import { themeOf } from "../shared/theme.js";
import { basinPicture } from "./basin-picture.js";
import { PLOT } from "./sheet.js";

/**
 * @typedef {import("./share.js").Explorer} Explorer
 * @typedef {import("../explorer/session.js").Frame} Frame
 *
 * @typedef {object} Reel
 * @property {import("../shared/theme.js").Theme} theme
 * @property {{title: string, subtitle: string, axes: string[], runs: string[][]}} captions
 * @property {Record<string, any>} view as in the scene
 * @property {Frame} frame the part of the plane in the picture
 * @property {import("../explorer/session.js").Run[]} runs
 * @property {number[]} start
 * @property {{frame: Frame, meaning: string}[]} boxes dashed ones
 * @property {number} end the last step
 * @property {{step: number, ground: any}[]} grounds each holds from its step on, and is null if as before
 * @property {boolean} deforms whether the ground changes from step to step
 * @property {{source: string, caption: string}} [basins] an image that takes the place of the contours
 */

const GROUNDS = 60; // at most, in a film of a ground that changes

/** Fonts that every machine has, so that an SVG looks the same wherever it goes. @param {boolean} isDark */
function sheetTheme(isDark) {
  const [ink, paper] = isDark ? ["#f2f4f8", "#0e1117"] : ["#1a1f29", "#ffffff"];
  const style = `color: ${ink}; --paper: ${paper}; font: 20px Arial, Helvetica, sans-serif`;
  const sample = document.body.appendChild(h("div", { style }));
  const theme = themeOf(sample);
  sample.remove();
  return theme;
}

/** A film starts slowly and speeds up, which shows short and long runs alike. @param {number} share of the film @param {number} end */
export const timeAt = (share, end) => (share >= 1 ? end : 5 * ((1 + end / 5) ** share - 1));

/** The scene as it stands, with the ground at the step on show. @param {Explorer} explorer @param {boolean} isDark @returns {Promise<Reel>} */
export async function stillOf(explorer, isDark) {
  const { session, playback, background } = explorer;
  const [{ scene, runs }, { domain, data }, { end }] = [session.picture, session.surface, playback];
  const { view, start } = scene;
  const [theme, window] = [sheetTheme(isDark), view.window ?? domain];
  const frame = view.mode === "3d" ? window : widened(window, PLOT);
  const step = Math.min(view.step ?? end, end);
  const [captions, { ground, deforms }, basins] = await Promise.all([
    background.ask("scene captions", { scene }),
    background.ask("scene backdrop", { scene, frame, step }),
    view.mode === "basins" ? basinPicture(explorer, frame, theme) : undefined,
  ]);
  return {
    ...{ theme, captions, view, frame, start, end, basins },
    runs: runs.map(({ measured, spent, ...shown }) => shown),
    boxes: [
      { frame: runs.some((run) => run.is_fenced) && domain, meaning: "the search's bounds" },
      { frame: data?.starting_box, meaning: "U(±1/√d) starts" },
    ].filter((box) => box.frame),
    grounds: [{ step, ground }],
    deforms: deforms && !basins,
  };
}

/**
 * The scene from its first step to its last. Each ground is a request of its own, so no slider waits long.
 * @param {Explorer} explorer @param {boolean} isDark @param {(share: number) => void} onprogress
 * @returns {Promise<Reel>}
 */
export async function filmOf(explorer, isDark, onprogress) {
  const { scene } = explorer.session.picture;
  const reel = await stillOf(explorer, isDark);
  if (!reel.deforms) return reel;
  const { frame, end } = reel;
  const stepOf = (i) => (end <= GROUNDS ? Math.min(i, end) : Math.floor(timeAt(i / GROUNDS, end)));
  const steps = [...new Set(Array.from({ length: GROUNDS + 1 }, (_, i) => stepOf(i)))];
  const grounds = [];
  let held;
  for (const step of steps) {
    const { ground } = await explorer.background.ask("scene backdrop", {
      scene,
      frame,
      step,
      held: held?.key,
    });
    held = ground ?? held;
    grounds.push({ step, ground });
    onprogress(grounds.length / steps.length);
  }
  return { ...reel, grounds };
}

/** Keeps a map up to date: coarse at once, then sharp. Maps have their own connection, so sliders never wait. */

import { h } from "../shared/dom.js";
import { newestWins, Refusal } from "../shared/socket.js";

export const [COARSE, SHARP] = [32, 128];
// A sharp map that comes this fast can follow the hand itself.
const QUICK_MS = 70;

/**
 * @param {import("./context.js").Context} context
 * @param {string} ask
 * @param {(map: any, request: any) => void} onmap gets `{refusal}` where there can be no map
 * @returns {(request: object, ignoring?: object) => void} asks for a map, unless it would be as the last one
 */
export function mapFeed({ session, background }, ask, onmap) {
  const client = String(Math.random());
  let [wanted, subject, isSharpening, isQuick] = [null, "", false, false];

  const fetch = newestWins(async () => {
    const request = wanted;
    for (const size of isQuick ? [SHARP] : [COARSE, SHARP]) {
      const began = performance.now();
      isSharpening = size === SHARP && !isQuick;
      try {
        const map = await background.ask(ask, { ...request, size, client });
        if (size === SHARP) isQuick = !map.stale && performance.now() - began < QUICK_MS;
        if (map.stale) return void fetch();
        onmap(map, request);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return onmap({ refusal: error.message }, request);
      } finally {
        isSharpening = false;
      }
      if (request !== wanted) return;
    }
  });

  return (request, essence = request) => {
    if (subject === JSON.stringify(essence)) return;
    [wanted, subject] = [request, JSON.stringify(essence)];
    if (isSharpening) session.socket.ask("drop-map", { client });
    isSharpening = false;
    fetch();
  };
}

/** The scene with one run alone in it, and nothing of how it is looked at. @param {import("./session.js").Scene} scene @param {number} run */
export const alone = (scene, run) => ({ ...scene, optimizers: [scene.optimizers[run]], view: {} });

/**
 * Paint cells, given by rows from the bottom up, over a rectangle of pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {number} columns @param {number} rows
 * @param {(cell: number) => number[] | null} colourOf RGB or RGBA, or null to let the hatching through
 * @param {number[]} box left, top, right and bottom
 * @param {boolean} [isSmooth]
 */
export function paintCells(context, columns, rows, colourOf, [left, top, right, bottom], isSmooth = false) {
  const image = new ImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; cell++) {
    const colour = colourOf(cell);
    if (!colour) continue;
    const at = 4 * ((rows - 1 - Math.floor(cell / columns)) * columns + (cell % columns));
    image.data[at + 3] = 255;
    image.data.set(colour, at);
  }
  const cells = new OffscreenCanvas(columns, rows);
  cells.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = isSmooth;
  context.drawImage(cells, left, top, right - left, bottom - top);
}

/**
 * Where each count of steps lies between the fewest and the most, on a log scale.
 * @param {number[]} counts
 * @param {number} [trim] the share at each end that is left out, so that a few odd cells do not flatten the rest
 */
export function stepScale(counts, trim = 0) {
  const sorted = Uint32Array.from(counts).sort();
  const cut = Math.floor(trim * sorted.length);
  const [fewest, most] = [sorted[cut], sorted.at(-1 - cut)];
  const span = Math.log((most + 1) / (fewest + 1)) || 1;
  return {
    fewest,
    most,
    share: (/** @type {number} */ steps) =>
      Math.max(0, Math.min(1, Math.log((steps + 1) / (fewest + 1)) / span)),
  };
}

/** @param {number[]} from @param {number[]} to @param {number} share */
export const blend = (from, to, share) => from.map((value, i) => value + share * (to[i] - value));

/** One entry of a legend. @param {string} background CSS @param {string} text */
export const keyEntry = (background, text) =>
  h("span", { class: "row" }, h("span", { class: "chip", style: `background: ${background}` }), text);

/** @param {import("../shared/theme.js").Theme} theme */
export const unfinishedColour = (theme) => (theme.dark ? [58, 63, 73] : [208, 211, 217]);

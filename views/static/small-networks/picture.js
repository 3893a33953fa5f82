/** Draws what one network has learned: a map of classes, a curve, or its guesses against the truth. */

import { shapeOf } from "../shared/markers.js";
import { Pen } from "../shared/pen.js";
import { cleared } from "../shared/plot.js";

/**
 * @typedef {import("../shared/theme.js").Theme} Theme
 * @typedef {Record<string, any>} Ground as experiments/fitting/pictures.py writes it
 * @typedef {{guesses: Uint8Array | Float64Array, lead?: Uint8Array}} Learned
 */

const MAP_OPACITY = 0.34;

// The last runs' colours come first, so that a class is seldom taken for a racer.
const COLOUR_ORDER = [6, 5, 7, 3, 2, 0, 1, 4];

/** @param {Theme} theme @param {number} label */
export const classColour = (theme, label) => theme.runs[COLOUR_ORDER[label % COLOUR_ORDER.length]];

/** Colours repeat after eight classes, and then their shapes shift. @param {number} label */
export const classShape = (label) => shapeOf(label + Math.floor(label / 8));

/** A pixel a node, paler where the network is less sure. @param {Learned} learned @param {Theme} theme */
function classMap({ guesses, lead }, theme) {
  const side = Math.sqrt(guesses.length);
  const image = new ImageData(side, side);
  const colours = COLOUR_ORDER.map((run) =>
    [1, 3, 5].map((at) => Number.parseInt(theme.runs[run].slice(at, at + 2), 16)),
  );
  for (const [node, label] of guesses.entries()) {
    image.data.set(colours[label % colours.length], 4 * node);
    image.data[4 * node + 3] = MAP_OPACITY * (50 + 0.8 * lead[node]);
  }
  const canvas = new OffscreenCanvas(side, side);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas @param {Ground} ground @param {Learned | undefined} learned
 * @param {string} colour the run's @param {Theme} theme
 */
export function drawPicture(canvas, ground, learned, colour, theme) {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (!width || !height) return;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = new Pen(cleared(canvas, width, height), theme, { width, height });
  const [[left, right], [bottom, top]] = ground.ranges;
  const toY = (/** @type {number} */ y) => (height * (top - y)) / (top - bottom);
  const pixelsOf = (/** @type {ArrayLike<number>} */ ys) =>
    Array.from(ground.x, (x, i) => [(width * (x - left)) / (right - left), toY(ys[i])]);
  const [points, radius] = [pixelsOf(ground.y), height > 150 && ground.x.length < 250 ? 3.4 : 2.4];

  if (ground.kind === "classes") {
    if (learned) pen.context.drawImage(classMap(learned, theme), 0, 0, width, height);
    for (const label of ground.classes.keys()) {
      const own = points.filter((_, i) => ground.labels[i] === label);
      pen.shapes(own, classShape(label), radius, { fill: classColour(theme, label), edgeWidth: 0.6 });
    }
  } else if (ground.kind === "curve") {
    pen.shapes(points, shapeOf(0), radius, { edge: theme.ink, edgeWidth: 1 });
    const ys = learned?.guesses ?? [];
    const curve = Array.from(ys, (y, i) => [(width * i) / (ys.length - 1), toY(y)]);
    pen.line(curve, colour, 3);
  } else {
    const diagonal = [0, 1].map((end) => [end * width, (1 - end) * height]);
    pen.line(diagonal, theme.ink, 1, true);
    if (learned) pen.shapes(pixelsOf(learned.guesses), shapeOf(0), radius, { fill: colour, edgeWidth: 0 });
  }
}

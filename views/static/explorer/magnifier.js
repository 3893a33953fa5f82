/** A lens in a corner of the map, for steps too small or too large to see. */

import { formatNumber } from "../shared/numbers.js";
import { Pen } from "../shared/pen.js";
import { drawMarks, drawMinima, drawPaths, only, pixelsOf } from "./overlay.js";

const BIG_ENOUGH = 110;

/** @param {import("../shared/pen.js").Pixel[]} pixels */
function boundsOf(pixels) {
  const [xs, ys] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]).filter(Number.isFinite));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, size: Math.max(right - left, bottom - top) };
}

/**
 * The top left of the corner that hides the fewest landmarks, and never the step itself.
 * @param {Pen} pen @param {number} side @param {number[]} step @param {number[][]} landmarks
 */
function emptiestCorner(pen, side, step, landmarks) {
  const corners = [pen.height - side - 8, 8].flatMap((top) =>
    [pen.width - side - 8, 8].map((left) => [left, top]),
  );
  const hides = (corner, pixel) =>
    pixel.every((at, axis) => Math.abs(at - corner[axis] - side / 2) < side / 2 + 16);
  const cost = (corner) =>
    1000 * hides(corner, step) + landmarks.filter((pixel) => hides(corner, pixel)).length;
  return corners.reduce((best, corner) => (cost(corner) < cost(best) ? corner : best));
}

/**
 * Draw the explanation's marks in place if they are large enough and fit, and otherwise in the lens.
 * @param {Pen} pen
 * @param {import("./session.js").Session} session
 * @param {import("./overlay.js").Projection} project
 */
export function drawExplanation(pen, { picture, ground }, project) {
  const { context, theme } = pen;
  const { marks, step } = picture.explanation;
  const run = picture.scene.view.selected;
  const framed = marks.filter((mark) => mark.framed).flatMap((mark) => pixelsOf(mark.points, project));
  const seen = boundsOf(framed);
  const isClear = seen.size >= BIG_ENOUGH * pen.unit && framed.every((pixel) => pen.holds(pixel));
  // One arrow alone tells no more when it is magnified.
  if (isClear || marks.length < 2 || !(seen.size > 1e-9)) return drawMarks(pen, marks, project, run);

  const side = Math.min(250 * pen.unit, 0.48 * pen.width, 0.55 * pen.height);
  const landmarks = [
    ...ground.minima.filter((m) => m.is_global).map((m) => project(m.x, m.y)),
    project(...picture.scene.start),
  ];
  const [left, top] = emptiestCorner(pen, side, [seen.x, seen.y], landmarks);
  const zoom = (0.66 * side) / seen.size;
  /** @type {import("./overlay.js").Projection} */
  const magnify = (x, y, error) => {
    const pixel = project(x, y, error);
    return [side / 2 + zoom * (pixel[0] - seen.x), side / 2 + zoom * (pixel[1] - seen.y)];
  };

  Object.assign(context, { strokeStyle: theme.ink, lineWidth: 1.5 * pen.unit });
  if (zoom > 1) {
    const spot = Math.max(side / zoom, 22 * pen.unit);
    context.strokeRect(seen.x - spot / 2, seen.y - spot / 2, spot, spot);
  } else drawMarks(pen, marks, project, run);

  context.save();
  context.translate(left, top);
  const outline = new Path2D();
  outline.roundRect(0, 0, side, side, 6);
  context.fillStyle = theme.paper;
  context.fill(outline);
  Object.assign(context, { strokeStyle: theme.ink, lineWidth: 2 * pen.unit });
  context.stroke(outline);
  context.clip(outline);
  const lens = new Pen(context, theme, { width: side, height: side });
  const power = `×${formatNumber(zoom, 2)}`;
  lens.label(power, lens.around([0, 0], power, 8), theme.ink);
  drawMinima(lens, ground.minima, magnify);
  drawPaths(lens, only(picture.runs, run), magnify, step, true);
  drawMarks(lens, marks, magnify, run);
  context.restore();
}

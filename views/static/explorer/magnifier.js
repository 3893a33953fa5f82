/** A lens in a corner of the map, for steps too small to see. */

import { formatNumber } from "../shared/dom.js";
import { drawMarks, drawMinima, drawPaths, pixelsOf } from "./overlay.js";
import { Pen } from "./pen.js";

const BIG_ENOUGH = 110;

/** @param {import("./pen.js").Pixel[]} pixels */
function boundsOf(pixels) {
  const [xs, ys] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]).filter(Number.isFinite));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, size: Math.max(right - left, bottom - top) };
}

/**
 * Draw the explanation's marks in place if they are large enough, and otherwise magnified.
 * @param {Pen} pen
 * @param {import("./session.js").Session} session
 * @param {import("./overlay.js").Projection} project
 */
export function drawExplanation(pen, { picture, ground }, project) {
  const { context, theme } = pen;
  const { marks, step } = picture.explanation;
  const run = picture.scene.view.selected;
  const seen = boundsOf(
    marks.filter((mark) => mark.framed).flatMap((mark) => pixelsOf(mark.points, project)),
  );
  if (!(seen.size > 1e-9 && seen.size < BIG_ENOUGH * pen.unit)) return drawMarks(pen, marks, project, run);

  const side = Math.min(270 * pen.unit, 0.5 * pen.width, 0.55 * pen.height);
  const left = seen.x > pen.width / 2 ? 8 : pen.width - side - 8;
  const top = pen.height - side - 8;
  const zoom = (0.66 * side) / seen.size;
  /** @type {import("./overlay.js").Projection} */
  const magnify = (x, y, error) => {
    const pixel = project(x, y, error);
    return [side / 2 + zoom * (pixel[0] - seen.x), side / 2 + zoom * (pixel[1] - seen.y)];
  };

  const spot = Math.max(side / zoom, 22 * pen.unit);
  const corner = left < seen.x ? left + side : left;
  Object.assign(context, { strokeStyle: theme.ink, fillStyle: theme.paper, lineWidth: 1.5 * pen.unit });
  context.strokeRect(seen.x - spot / 2, seen.y - spot / 2, spot, spot);
  pen.line(
    [
      [seen.x + (Math.sign(corner - seen.x) * spot) / 2, seen.y + spot / 2],
      [corner, top],
    ],
    theme.ink,
    1,
    true,
  );

  context.save();
  context.translate(left, top);
  const outline = new Path2D();
  outline.roundRect(0, 0, side, side, 6);
  context.fill(outline);
  context.lineWidth = 2 * pen.unit;
  context.stroke(outline);
  context.clip(outline);
  const lens = new Pen(context, theme, { width: side, height: side });
  const power = `×${formatNumber(zoom, 2)}`;
  lens.label(power, lens.around([0, 0], power, 8), theme.ink);
  drawMinima(lens, ground.minima, magnify);
  const alone = picture.runs.map((other, i) => (i === run ? other : { ...other, path: [] }));
  drawPaths(lens, alone, magnify, step, true);
  drawMarks(lens, marks, magnify, run);
  context.restore();
}

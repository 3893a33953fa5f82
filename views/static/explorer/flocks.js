/** What a global method keeps beside its best point: samples, simplices, forbidden regions, a population. */

import { CROSS, shapeOf } from "../shared/markers.js";

/**
 * @typedef {object} Flock as in experiments/drawing/flocks.py
 * @property {"dots" | "rings" | "crosses" | "triangles" | "regions" | "trail" | "paths"} kind
 * @property {Float32Array} points by frame, then by member, then x and y
 * @property {number} per_frame
 * @property {number} stride steps in a frame
 * @property {number} lasts frames that stay on screen, or 0 for all
 * @property {[number, number] | null} radii
 * @property {string} label
 */

export const FLOCK_SIGNS = {
  dots: "•",
  rings: "○",
  crosses: "×",
  triangles: "△",
  regions: "◍",
  trail: "—",
  paths: "—",
};

/**
 * @param {import("../shared/pen.js").Pen} pen
 * @param {Flock} flock
 * @param {number} run
 * @param {import("./overlay.js").Projection} project
 * @param {number} time
 */
export function drawFlock(pen, flock, run, project, time) {
  const { kind, points, per_frame: members, stride, lasts, radii } = flock;
  const { context } = pen;
  const colour = pen.theme.runs[run];
  const last = Math.min(Math.floor(time / stride), points.length / (2 * members) - 1);
  const first = lasts ? Math.max(0, last - lasts + 1) : 0;
  const indices = Array.from({ length: (last - first + 1) * members }, (_, i) => 2 * (first * members + i));
  const pixels = indices.map((i) => project(points[i], points[i + 1]));
  const isCrowd = pixels.length > 300;

  context.globalAlpha = isCrowd ? 0.55 : 0.85;
  if (kind === "dots" && isCrowd) {
    context.fillStyle = colour;
    for (const [x, y] of pixels) context.fillRect(x - pen.unit, y - pen.unit, 2.4 * pen.unit, 2.4 * pen.unit);
  } else if (kind === "dots") pen.shapes(pixels, shapeOf(run), 3.6, { fill: colour, edgeWidth: 0.8 });
  else if (kind === "rings") pen.shapes(pixels, shapeOf(0), 4, { edge: colour, edgeWidth: 1.6 });
  else if (kind === "crosses") pen.shapes(pixels, CROSS, 4.2, { fill: colour, edgeWidth: 0 });
  else if (kind === "trail") pen.line(pixels, colour, 1.3);
  else if (kind === "paths") {
    context.globalAlpha = 0.45;
    for (let member = 0; member < members; member++) {
      const path = pixels.filter((pixel, i) => i % members === member && !Number.isNaN(pixel[0]));
      pen.line(path, colour, 1.2);
      pen.shapes(path.slice(-1), shapeOf(run), 3, { fill: colour, edgeWidth: 0 });
    }
  } else if (kind === "triangles") {
    for (let i = 0; i < pixels.length; i += 3) pen.patch(pixels.slice(i, i + 3), colour);
  } else {
    const around = (i, angle) =>
      project(points[i] + radii[0] * Math.cos(angle), points[i + 1] + radii[1] * Math.sin(angle));
    for (const i of indices)
      pen.patch(
        Array.from({ length: 24 }, (_, k) => around(i, (k * Math.PI) / 12)),
        colour,
      );
  }
  context.globalAlpha = 1;
}

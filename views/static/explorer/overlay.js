/** What is drawn over the ground, in either view: minima, paths, the start and the inspector's marks. */

import { CROSS, shapeOf, star } from "../shared/markers.js";
import { upTo } from "../shared/pen.js";

/**
 * @typedef {import("../shared/pen.js").Pen} Pen
 * @typedef {import("../shared/pen.js").Pixel} Pixel
 * @typedef {(x: number, y: number, error?: number) => Pixel} Projection
 * @typedef {{kind: string, points: Float64Array, label: string, tone: string, framed: boolean}} Mark
 */

const STAR = star(5, 0, 0.45);
const CIRCLE = shapeOf(0);

/** @param {Float64Array} points x and y in turn @param {Projection} project @param {(i: number) => number} [errorAt] */
export const pixelsOf = (points, project, errorAt = () => undefined) =>
  Array.from({ length: points.length / 2 }, (_, i) => project(points[2 * i], points[2 * i + 1], errorAt(i)));

/** @param {Pen} pen @param {{x: number, y: number, error: number, is_global: boolean}[]} minima @param {Projection} project */
export function drawMinima(pen, minima, project) {
  const { ink, paper } = pen.theme;
  const at = (isGlobal) =>
    minima.filter((m) => m.is_global === isGlobal).map((m) => project(m.x, m.y, m.error));
  pen.shapes(at(false), CIRCLE, minima.length > 50 ? 2.8 : 4.2, { fill: paper, edge: ink, edgeWidth: 1.5 });
  pen.shapes(at(true), STAR, 8, { fill: ink });
}

/**
 * @param {Pen} pen @param {import("./session.js").Run[]} runs @param {Projection} project @param {number} time
 * @param {boolean} quiet paler, for an explanation to be drawn on top
 * @param {boolean} [foretells] whether the way still to go shows faintly
 */
export function drawPaths(pen, runs, project, time, quiet, foretells = true) {
  const { context, theme } = pen;
  const paths = runs.map((run) => pixelsOf(run.path, project, (i) => run.loss[i]));
  const shown = paths.map((pixels) => upTo(pixels, time));
  for (const [run, pixels] of paths.entries()) {
    context.globalAlpha = 0.3;
    if (foretells && time < pixels.length - 1) pen.line(pixels.slice(Math.floor(time)), theme.runs[run], 1.5);
    context.globalAlpha = quiet ? 0.55 : 1;
    if (pixels.length) pen.trail(shown[run], run, 16);
  }
  context.globalAlpha = 1;
  for (const [run, pixels] of shown.entries()) {
    pen.shapes(pixels.slice(-1), shapeOf(run), quiet ? 5 : 6.5, { fill: theme.runs[run], edgeWidth: 1.6 });
  }
  return shown;
}

/** The runs with all but one left blank, so that it keeps its colour. @param {import("./session.js").Run[]} runs @param {number} kept */
export const only = (runs, kept) => runs.map((run, index) => (index === kept ? run : { path: [] }));

/** @param {Pen} pen @param {number[]} domain @param {Projection} project */
export function drawDomain(pen, [x0, x1, y0, y1], project) {
  pen.line(pixelsOf([x0, y0, x1, y0, x1, y1, x0, y1, x0, y0], project), pen.theme.ink, 1, true);
}

/** @param {Pen} pen @param {Pixel} start */
export function drawStart(pen, start) {
  pen.shapes([start], CIRCLE, 7, { fill: pen.theme.paper, edge: pen.theme.ink, edgeWidth: 2.6 });
  pen.label("start", pen.around(start, "start", 12), pen.theme.ink);
}

/** Put each run's number by the last point of it that is in sight. @param {Pen} pen @param {Pixel[][]} paths */
export function drawNumbers(pen, paths) {
  for (const [run, pixels] of paths.entries()) {
    const [head, text] = [pixels.findLast((pixel) => pen.holds(pixel)), String(run + 1)];
    if (head)
      pen.label(text, [...pen.around(head, text, 12), ...pen.around(head, text, 26)], pen.theme.runs[run]);
  }
}

/** @param {Pen} pen @param {Mark[]} marks @param {Projection} project @param {number} run */
export function drawMarks(pen, marks, project, run) {
  const { theme } = pen;
  const isNoMove = ({ kind, points: [x0, y0, x1, y1] }) => kind === "arrow" && x0 === x1 && y0 === y1;
  const drawn = marks
    .filter((mark) => !isNoMove(mark))
    .map((mark) => ({
      ...mark,
      pixels: pixelsOf(mark.points, project),
      colour: mark.tone === "run" ? theme.runs[run] : theme.ink,
    }));
  for (const { kind, tone, pixels, colour } of drawn) {
    if (kind === "arrow") pen.arrow(pixels[0], pixels[1], colour, tone === "run" ? 4 : 2.2);
    else if (kind === "dots") pen.shapes(pixels, CIRCLE, 3.8, { fill: colour });
    else if (kind === "crosses") pen.shapes(pixels, CROSS, 6.5, { fill: colour });
    else if (kind === "rings") pen.shapes(pixels, CIRCLE, 6, { edge: colour, edgeWidth: 2.2 });
    else pen.line(pixels, colour, tone === "soft" ? 1.2 : 2.2, kind === "dashes");
  }
  for (const { kind, label, pixels, colour } of drawn.filter((mark) => mark.label)) {
    const along = (share) => upTo(pixels, share * (pixels.length - 1)).at(-1);
    const isLine = ["arrow", "line", "dashes"].includes(kind);
    const anchors = isLine ? [0.5, 0.7, 0.3, 0.85, 0.15, 0.05].map(along) : pixels;
    const beside = (anchor) => {
      const places = pen.around(anchor, label, 7);
      // A steep arrow has room at its sides, and a level one above and below.
      const isSteep = Math.abs(pixels.at(-1)[1] - pixels[0][1]) > Math.abs(pixels.at(-1)[0] - pixels[0][0]);
      return kind !== "arrow" ? places : isSteep ? [places[1], places[3]] : [places[0], places[2]];
    };
    pen.label(label, anchors.flatMap(beside), colour);
  }
}

/** The ground of a sheet in 3-D, seen from the page's camera. Facets, unlike WebGL, also make an SVG. */

import { CENTRE, FIRST_EYE, SIDES } from "../shared/framing.js";
import { groundColour } from "../shared/theme.js";
import { ticks } from "./writing.js";

// The field of view is a little narrower than Plotly's, to fill the sheet.
const FOCUS = 1.18 / Math.tan(Math.PI / 8);

/** @param {number} height of a band, from 0 to 1 */
const shadeOf = (height) => 0.25 + 1.25 * height;

const minus = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
const unit = (a) => a.map((value) => value / Math.hypot(...a));

/** The part of a polygon on one side of a level. @param {number[][]} corners @param {number} level @param {1 | -1} side */
const beyond = (corners, level, side) =>
  corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const [isIn, staysIn] = [from, to].map((corner) => side * (corner[2] - level) >= 0);
    const share = (level - from[2]) / (to[2] - from[2]);
    const crossing = isIn === staysIn ? [] : [from.map((value, axis) => value + share * (to[axis] - value))];
    return isIn ? [from, ...crossing] : crossing;
  });

/** The mesh's cells at which E is defined, each as its four corners. */
function cellsOf({ x, y, errors }) {
  const corner = (row, column) => [x[column], y[row], errors[row * x.length + column]];
  const cells = [];
  for (let row = 1; row < y.length; row++)
    for (let column = 1; column < x.length; column++)
      cells.push([
        corner(row - 1, column - 1),
        corner(row - 1, column),
        corner(row, column),
        corner(row, column - 1),
      ]);
  return cells.filter((cell) => cell.every((corner) => Number.isFinite(corner[2])));
}

/**
 * @param {import("./reel.js").Reel} reel @param {any} ground @param {import("./flat.js").Size} size
 * @returns {import("./sheet.js").View}
 */
export function reliefView({ frame, view, theme }, { mesh, levels, title }, { width, height }) {
  const ranges = [frame.slice(0, 2), frame.slice(2), [levels[0], mesh.ceiling]];
  const eye = view.camera ?? FIRST_EYE;
  const ahead = unit(minus(CENTRE, eye));
  const right = ahead[0] || ahead[1] ? unit(cross(ahead, [0, 0, 1])) : [1, 0, 0];
  const up = cross(right, ahead);

  /** From x, y and E to the box in front of the eye. @param {number[]} point */
  const placed = (point) =>
    ranges.map(([low, high], i) => ((point[i] - low) / (high - low) - 0.5) * SIDES[i]);
  /** @param {number[]} point */
  function pixelOf(point) {
    const sight = minus(placed(point), eye);
    const scale = dot(sight, ahead) > 0 ? (FOCUS * height) / 2 / dot(sight, ahead) : Number.NaN;
    return [width / 2 + scale * dot(sight, right), height / 2 - scale * dot(sight, up)];
  }

  // The ends of x and y that are nearest to the eye, and those farthest from it.
  const [near, far] = [1, -1].map((side) => [0, 1].map((i) => ranges[i][Number(side * eye[i] > 0)]));
  const [floor, top] = ranges[2];
  const marks = ranges.map(([low, high], axis) => ticks(low, high, axis < 2 ? 6 : 4));

  function paintGrid(pen) {
    const rule = (...points) => pen.line(points.map(pixelOf), theme.ink, 0.8);
    pen.context.globalAlpha = 0.2;
    for (const { value: x } of marks[0]) rule([x, near[1], floor], [x, far[1], floor], [x, far[1], top]);
    for (const { value: y } of marks[1]) rule([near[0], y, floor], [far[0], y, floor], [far[0], y, top]);
    for (const { value: z } of marks[2]) rule([near[0], far[1], z], [...far, z], [far[0], near[1], z]);
    rule(
      [...near, floor],
      [near[0], far[1], floor],
      [...far, floor],
      [far[0], near[1], floor],
      [...near, floor],
    );
    pen.context.globalAlpha = 1;
  }

  /** A cell is cut at each level, so the bands have clean edges. @param {CanvasRenderingContext2D} context @param {number[][]} cell */
  function paintCell(context, cell) {
    const [a, b, c, d] = cell.map(placed);
    const facing = Math.abs(dot(unit(cross(minus(c, a), minus(d, b))), ahead)) || 0;
    const heights = cell.map((corner) => corner[2]);
    const edges = [-Infinity, ...levels.slice(1, -1), Infinity];
    for (let band = 0; band < edges.length - 1; band++) {
      const [low, high] = [edges[band], Math.min(edges[band + 1], top)];
      if (low >= high || low > Math.max(...heights) || high < Math.min(...heights)) continue;
      const piece = beyond(beyond(cell, low, 1), high, -1);
      context.beginPath();
      for (const [x, y, z] of piece) context.lineTo(...pixelOf([x, y, Math.max(z, floor)]));
      const shade = shadeOf(band / (edges.length - 2)) + 0.35 * (0.8 - facing);
      context.fillStyle = context.strokeStyle = groundColour(theme, shade);
      context.fill();
      context.stroke();
    }
  }

  return {
    shadeOf,
    project(x, y, error) {
      const nearest = (at, axis) =>
        Math.round(((at - axis[0]) / (axis.at(-1) - axis[0])) * (axis.length - 1));
      const onMesh = mesh.errors[nearest(y, mesh.y) * mesh.x.length + nearest(x, mesh.x)];
      return pixelOf([x, y, Math.max(floor, Math.min((title === "E" ? error : null) ?? onMesh, top))]);
    },
    paintGround(pen) {
      paintGrid(pen);
      const distance = ([corner]) => Math.hypot(...minus(placed(corner), eye).slice(0, 2));
      const cells = cellsOf(mesh).map((cell) => ({ cell, away: distance(cell) }));
      pen.context.lineWidth = 0.8;
      for (const { cell } of cells.sort((a, b) => b.away - a.away)) paintCell(pen.context, cell);
    },
    paintAxes(pen, writer) {
      const sides = [
        [near[0], far[1]],
        [far[0], near[1]],
      ];
      const leftmost = sides[Number(pixelOf([...sides[1], top])[0] < pixelOf([...sides[0], top])[0])];
      const edges = [(x) => [x, near[1], floor], (y) => [near[0], y, floor], (z) => [...leftmost, z]];
      for (const [axis, at] of edges.entries()) {
        const middle = (ranges[axis][0] + ranges[axis][1]) / 2;
        const [from, to] = ranges[axis].map((end) => pixelOf(at(end)));
        const across = unit([to[1] - from[1], from[0] - to[0]]);
        const outwards = Math.sign(axis < 2 ? across[1] : -across[0]);
        const label = (text, value, gap, style) => {
          const pixel = pixelOf(at(value)).map((place, i) => place + outwards * gap * across[i]);
          if (pen.holds(pixel)) writer.write(text, ...pixel, { align: "center", ...style });
        };
        for (const { value, text } of marks[axis])
          label(text, value, axis < 2 ? 22 : 32, { size: 0.85 * theme.size, room: 60 });
        label("xyE"[axis], middle, axis < 2 ? 56 : 76, { bold: true });
      }
    },
  };
}

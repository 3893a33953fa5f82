/** How a surface is framed, on the page and in an export alike. */

/** The 3-D view's first camera, the point that it looks at, and the sides of the box that holds the surface. */
export const FIRST_EYE = [-0.85, -1.75, 1.3];
export const CENTRE = [0, 0, -0.18];
export const SIDES = [1.15, 1.15, 0.6];

const MAX_STRETCH = 3;
const WIDE_ENOUGH = 1.15; // a picture's width over its height, for the box with its labels

/**
 * The camera fits the box to a picture's height alone, so in a narrow one the box must shrink.
 * @param {number} width @param {number} height
 */
export const sidesWithin = (width, height) =>
  SIDES.map((side) => side * Math.min(1, width / height / WIDE_ENOUGH));

/**
 * A window widened so that right angles look right, unless the two weights' scales differ greatly.
 * @param {number[]} window @param {{width: number, height: number}} size in pixels
 * @returns {import("../explorer/session.js").Frame}
 */
export function widened([x0, x1, y0, y1], { width, height }) {
  const shape = (x1 - x0) / (y1 - y0);
  if (!width || shape > MAX_STRETCH || shape < 1 / MAX_STRETCH) return [x0, x1, y0, y1];
  const perPixel = Math.max((x1 - x0) / width, (y1 - y0) / height);
  const [dx, dy] = [(perPixel * width - (x1 - x0)) / 2, (perPixel * height - (y1 - y0)) / 2];
  return [x0 - dx, x1 + dx, y0 - dy, y1 + dy];
}

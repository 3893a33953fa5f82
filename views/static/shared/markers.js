/** Each run has a shape as well as a colour. */

/** @param {number} corners @param {number} turn @param {number} [reach] */
const polygon = (corners, turn, reach = 1.3) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = 2 * Math.PI * (turn + i / corners);
    return [reach * Math.sin(angle), -reach * Math.cos(angle)];
  });

/** @param {number} points @param {number} turn @param {number} waist */
export const star = (points, turn, waist) =>
  polygon(2 * points, turn, 1.55).map(([x, y], i) => (i % 2 ? [x * waist, y * waist] : [x, y]));

export const CROSS = star(4, 1 / 8, 0.25);

const SHAPES = [
  polygon(12, 0, 1.05),
  polygon(4, 1 / 8),
  polygon(3, 0, 1.45),
  polygon(4, 0, 1.4),
  polygon(3, 1 / 2, 1.45),
  star(4, 0, 0.45),
  polygon(5, 0, 1.2),
  star(4, 1 / 8, 0.45),
];

/**
 * Add a closed outline to the current path.
 * @param {CanvasRenderingContext2D} context @param {number[][]} corners
 * @param {number} x @param {number} y @param {number} radius
 */
export function traceShape(context, corners, x, y, radius) {
  context.moveTo(x + radius * corners[0][0], y + radius * corners[0][1]);
  for (const [dx, dy] of corners) context.lineTo(x + radius * dx, y + radius * dy);
  context.lineTo(x + radius * corners[0][0], y + radius * corners[0][1]);
}

/** @param {number} run */
export const shapeOf = (run) => SHAPES[run % SHAPES.length];

/** The run's shape and number, for a legend. @param {number} run @param {string} colour */
export function swatch(run, colour) {
  const element = document.createElement("span");
  element.className = "swatch";
  element.style.color = colour;
  const shape = `<polygon points="${shapeOf(run).join(" ")}"/>`;
  element.innerHTML = `<svg viewBox="-1.6 -1.6 3.2 3.2" aria-hidden="true">${shape}</svg>${run + 1}`;
  return element;
}

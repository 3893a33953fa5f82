/** Paints the bands of height that experiments/drawing/contours.py traces. */

import { groundColour } from "./theme.js";

const CORNER = 65535;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {{frame: number[], bands?: {points: Uint16Array, starts: Uint32Array}[]}} ground
 * @param {(x: number, y: number) => number[]} project
 * @param {import("./theme.js").Theme} theme
 */
export function paintBands(context, ground, project, theme) {
  // While a zoom or a pan waits for its new contours, the old ones are stretched to fit.
  const [x0, x1, y0, y1] = ground.frame;
  const [[left, bottom], [right, top]] = [project(x0, y0), project(x1, y1)];
  const [across, up] = [(right - left) / CORNER, (top - bottom) / CORNER];
  const { bands = [] } = ground;
  Object.assign(context, { lineWidth: 1, lineJoin: "bevel", lineCap: "butt" });
  for (const [level, { points, starts }] of bands.entries()) {
    context.beginPath();
    for (let outline = 1; outline < starts.length; outline++) {
      for (let i = starts[outline - 1]; i < starts[outline]; i++) {
        const [x, y] = [left + across * points[2 * i], bottom + up * points[2 * i + 1]];
        if (i === starts[outline - 1]) context.moveTo(x, y);
        else context.lineTo(x, y);
      }
    }
    context.fillStyle = groundColour(theme, level / (bands.length - 1));
    context.strokeStyle = groundColour(theme, level / (bands.length - 1) + 0.33);
    context.fill("evenodd");
    context.stroke();
  }
}

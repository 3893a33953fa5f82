/** The ground of a sheet from above: contours or basins, between two axes. */

import { paintBands } from "../shared/bands.js";
import { ticks } from "./writing.js";

/** @typedef {{width: number, height: number}} Size */

const HATCH_GAP = 10;
const CORNER = 65535; // the bands' coordinate of the frame's far edge
const TICK_ROOM = 62;

/** Whether the bands leave some of the frame bare. A hole's outline runs backwards, and so takes its area away. */
export function hasGaps({ bands }) {
  let twiceArea = 0;
  for (const { points, starts } of bands)
    for (let outline = 1; outline < starts.length; outline++)
      for (let i = 2 * starts[outline - 1]; i < 2 * (starts[outline] - 1); i += 2)
        twiceArea += points[i] * points[i + 3] - points[i + 2] * points[i + 1];
  return Math.abs(twiceArea) / 2 < 0.999 * CORNER ** 2;
}

/** @param {number[]} frame @param {Size} size @returns {import("../explorer/overlay.js").Projection} */
export const flatProjection =
  ([x0, x1, y0, y1], { width, height }) =>
  (x, y) => [((x - x0) / (x1 - x0)) * width, ((y1 - y) / (y1 - y0)) * height];

/**
 * @param {import("./reel.js").Reel} reel @param {any} ground @param {Size} size
 * @param {CanvasImageSource} [image] of the basins
 * @returns {import("./sheet.js").View}
 */
export function flatView({ frame, captions, theme }, ground, { width, height }, image) {
  const project = flatProjection(frame, { width, height });
  const isHatched = !!image || hasGaps(ground);
  return {
    project,
    shadeOf: (share) => share,
    paintGround(pen) {
      // As on the page, hatching shows through wherever E is undefined or a run diverges.
      for (let x = -height; isHatched && x < width; x += HATCH_GAP)
        pen.line(
          [
            [x, 0],
            [x + height, height],
          ],
          "#d98880",
          0.8,
        );
      if (image) pen.context.drawImage(image, 0, 0, width, height);
      else paintBands(pen.context, ground, project, theme);
    },
    paintAxes(pen, writer) {
      const rule = (...pixels) => pen.line(pixels, theme.ink, 1);
      const size = 0.9 * theme.size;
      rule([0, 0], [width, 0], [width, height], [0, height], [0, 0]);
      for (const { value, text } of ticks(frame[0], frame[1], 9)) {
        const [x] = project(value, 0);
        rule([x, height], [x, height + 6]);
        writer.write(text, x, height + 20, { size, align: "center", room: width / 10 });
      }
      const upwards = ticks(frame[2], frame[3], 8);
      const widest = Math.min(
        TICK_ROOM,
        Math.max(...upwards.map(({ text }) => writer.width(text, { size }))),
      );
      for (const { value, text } of upwards) {
        const [, y] = project(0, value);
        rule([-6, y], [0, y]);
        writer.write(text, -10, y, { size, align: "right", room: TICK_ROOM });
      }
      writer.write(captions.axes[0], width / 2, height + 46, { align: "center" });
      pen.context.save();
      pen.context.rotate(-Math.PI / 2);
      writer.write(captions.axes[1], -height / 2, -26 - widest, { align: "center" });
      pen.context.restore();
    },
  };
}

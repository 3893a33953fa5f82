/** Drawing on a canvas, in pixels: lines, markers, arrows and labels that stand out from the ground. */

import { shapeOf, traceShape } from "./markers.js";

/** @typedef {[number, number]} Pixel */

// A diverging run has coordinates that a canvas cannot draw, so lines are cut this far out.
const FAR = 2e4;

/** @param {Pixel} pixel */
const isNear = ([x, y]) => Math.abs(x) <= FAR && Math.abs(y) <= FAR;

/** The point where the line from a near pixel to another one gets far. @param {Pixel} from @param {Pixel} to */
function cut(from, to) {
  const share = Math.min(1, FAR / Math.hypot(to[0] - from[0], to[1] - from[1]));
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./theme.js").Theme} theme
   * @param {{width: number, height: number}} size
   */
  constructor(context, theme, { width, height }) {
    Object.assign(this, { context, theme, width, height });
    /** Every size is in these, so that the picture grows with the screen. */
    this.unit = theme.size / 16;
    /** Boxes of the labels so far. @type {number[][]} */
    this.taken = [];
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    context.font = `700 ${0.95 * theme.size}px ${theme.font}`;
  }

  /** @param {Pixel} pixel */
  holds([x, y]) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** @param {Pixel[]} pixels @param {string} colour @param {number} width @param {boolean} [dashed] */
  line(pixels, colour, width, dashed = false) {
    const { context } = this;
    context.beginPath();
    let last = [Number.NaN, Number.NaN];
    for (const [i, pixel] of pixels.entries()) {
      if (isNear(pixel) && isNear(last)) {
        // Most points of a converging run fall on the same pixel.
        if (Math.abs(pixel[0] - last[0]) + Math.abs(pixel[1] - last[1]) < 1.5 && i < pixels.length - 1)
          continue;
        context.lineTo(pixel[0], pixel[1]);
      } else if (isNear(pixel)) {
        context.moveTo(...(Number.isFinite(last[0] + last[1]) ? cut(pixel, last) : pixel));
        context.lineTo(pixel[0], pixel[1]);
      } else if (isNear(last)) context.lineTo(...cut(last, pixel));
      last = pixel;
    }
    Object.assign(context, { strokeStyle: colour, lineWidth: width * this.unit });
    context.setLineDash(dashed ? [6 * this.unit, 6 * this.unit] : []);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * @param {Pixel[]} pixels @param {number[][]} shape @param {number} radius
   * @param {{fill?: string, edge?: string, edgeWidth?: number}} style
   */
  shapes(pixels, shape, radius, { fill, edge = this.theme.paper, edgeWidth = 1.2 }) {
    const { context } = this;
    context.beginPath();
    for (const pixel of pixels)
      if (this.holds(pixel)) traceShape(context, shape, ...pixel, radius * this.unit);
    Object.assign(context, { fillStyle: fill, strokeStyle: edge, lineWidth: edgeWidth * this.unit });
    if (fill) context.fill();
    if (edgeWidth) context.stroke();
  }

  /** An outline with a see-through filling. @param {Pixel[]} corners @param {string} colour */
  patch(corners, colour) {
    const { context } = this;
    this.line([...corners, corners[0]], colour, 1.6);
    context.save();
    Object.assign(context, { fillStyle: colour, globalAlpha: 0.16 });
    context.fill();
    context.restore();
  }

  /** A run's line, with its own shape on points at least `gap` apart. @param {Pixel[]} pixels @param {number} run @param {number} gap */
  trail(pixels, run, gap) {
    const colour = this.theme.runs[run];
    this.line(pixels, colour, 2.6);
    let last = pixels[0];
    const spaced = pixels.filter((pixel) => {
      const apart = Math.hypot(pixel[0] - last[0], pixel[1] - last[1]) >= gap * this.unit;
      if (apart || Number.isNaN(last[1])) last = pixel;
      return apart;
    });
    this.shapes(spaced, shapeOf(run), 3.7, { fill: colour, edgeWidth: 0 });
  }

  /** @param {Pixel} from @param {Pixel} to @param {string} colour @param {number} width */
  arrow(from, to, colour, width) {
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (!(length > 1)) return;
    const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const head = Math.min(length * 0.6, (7 + 2 * width) * this.unit);
    const barb = (side) => [to[0] - head * (dx + side * dy * 0.45), to[1] - head * (dy - side * dx * 0.45)];
    for (const [ink, thickness] of [
      [this.theme.paper, width + 2.5],
      [colour, width],
    ]) {
      this.line([from, to], ink, thickness);
      this.line([barb(1), to, barb(-1)], ink, thickness);
    }
  }

  /** Write at the first of these places that is on the canvas and free. @param {string} text @param {Pixel[]} places @param {string} colour */
  label(text, places, colour) {
    const { context } = this;
    const [halfWidth, halfHeight] = [context.measureText(text).width / 2 + 2, 0.58 * this.theme.size];
    const boxOf = ([x, y]) => [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
    const inside = places.map(boxOf).filter((box) => this.holds(box.slice(0, 2)) && this.holds(box.slice(2)));
    const isFree = (a) => this.taken.every((b) => a[2] < b[0] || a[0] > b[2] || a[3] < b[1] || a[1] > b[3]);
    const box = inside.find(isFree) ?? inside[0];
    if (!box) return;
    this.taken.push(box);
    Object.assign(context, { fillStyle: colour, strokeStyle: this.theme.paper, lineWidth: 4 * this.unit });
    context.strokeText(text, box[0] + halfWidth, box[1] + halfHeight);
    context.fillText(text, box[0] + halfWidth, box[1] + halfHeight);
  }

  /** Places around a pixel where this text clears it. @param {Pixel} pixel @param {string} text @param {number} [gap] */
  around([x, y], text, gap = 10) {
    const dx = this.context.measureText(text).width / 2 + gap * this.unit;
    const dy = (gap + 8) * this.unit;
    return [
      [x, y - dy],
      [x + dx, y],
      [x, y + dy],
      [x - dx, y],
      [x + dx, y - dy],
      [x - dx, y + dy],
      [x - dx, y - dy],
      [x + dx, y + dy],
    ];
  }
}

/** The part of a line up to a time, which may fall between two points. @param {Pixel[]} pixels @param {number} time */
export function upTo(pixels, time) {
  const whole = Math.floor(time);
  if (whole >= pixels.length - 1) return pixels;
  const [from, to] = [pixels[whole], pixels[whole + 1]];
  const between = from.map((value, axis) => value + (time - whole) * (to[axis] - value));
  return time > whole ? [...pixels.slice(0, whole + 1), between] : pixels.slice(0, whole + 1);
}

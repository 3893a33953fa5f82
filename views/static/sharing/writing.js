/** Words and numbers on an exported sheet. */

import { formatNumber } from "../shared/numbers.js";

/**
 * @typedef {import("../shared/theme.js").Theme} Theme
 * @typedef {{size?: number, bold?: boolean, colour?: string, align?: CanvasTextAlign, room?: number}} Style
 */

export class Writer {
  /** @param {CanvasRenderingContext2D} context @param {Theme} theme */
  constructor(context, theme) {
    Object.assign(this, { context, theme });
  }

  /** @param {string} text @param {Style} style */
  width(text, { size = this.theme.size, bold = false } = {}) {
    this.context.font = `${bold ? 700 : 400} ${size}px ${this.theme.font}`;
    return this.context.measureText(text).width;
  }

  /** One line, in smaller type if it would not fit its `room`. @param {string} text @param {number} x @param {number} y @param {Style} style */
  write(text, x, y, style = {}) {
    const { size = this.theme.size, colour = this.theme.ink, align = "left", room = Infinity } = style;
    this.width(text, { ...style, size: size * Math.min(1, room / this.width(text, style)) });
    Object.assign(this.context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
    if (text) this.context.fillText(text, x, y);
  }

  /** @param {string} text @param {Style} style @returns {string[]} lines that fit the style's `room` */
  wrap(text, style) {
    const lines = [];
    for (const word of text.split(" ").filter(Boolean)) {
      if (lines.length && this.width(`${lines.at(-1)} ${word}`, style) <= style.room)
        lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return lines;
  }
}

/** @param {number} value @param {number} digits */
export const numberText = (value, digits) => formatNumber(value, digits).replaceAll("-", "−");

/** Round values in a range, at most `most` of them. @param {number} low @param {number} high @param {number} most */
export function ticks(low, high, most) {
  const least = (high - low) / most;
  const decade = 10 ** Math.floor(Math.log10(least));
  const gap = decade * [1, 2, 5, 10].find((factor) => factor * decade >= least);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => {
    const value = (first + i) * gap;
    return { value, text: numberText(value, 13) };
  });
}

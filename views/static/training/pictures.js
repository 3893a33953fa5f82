/** Square pictures: digits, and a unit's weights. */

import { h } from "../shared/dom.js";

const DIGIT_SIDE = 28;

/**
 * @typedef {(value: number) => number[]} Paint gives red, green, blue and opacity, each up to 255
 */

/** @param {import("../shared/theme.js").Theme} theme @returns {Paint} */
export function inkPaint(theme) {
  const ink = theme.ink.match(/\d+/g).slice(0, 3).map(Number);
  return (value) => [...ink, value];
}

/** The two colours differ in lightness too. Zero is a mid grey. @type {Paint} */
export function weightPaint(value) {
  const end = value > 0 ? [255, 244, 200] : [0, 16, 96];
  const share = Math.abs(value) ** 0.8;
  return [...end.map((channel) => 135 + share * (channel - 135)), 255];
}

/**
 * @param {Uint8Array | Float32Array} values of all the pictures, one after another
 * @param {Paint} paint
 * @param {(index: number) => string} describe
 * @param {number} [side] in pixels
 * @returns {HTMLCanvasElement[]}
 */
export function pictures(values, paint, describe, side = DIGIT_SIDE) {
  const area = side * side;
  return Array.from({ length: values.length / area }, (_, index) => {
    const image = new ImageData(side, side);
    for (let pixel = 0; pixel < area; pixel++) image.data.set(paint(values[index * area + pixel]), 4 * pixel);
    const canvas = h("canvas", { width: side, height: side, role: "img", "aria-label": describe(index) });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  });
}

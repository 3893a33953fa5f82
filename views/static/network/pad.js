/** A surface that takes strokes from a mouse, a pen or a finger. */

import { h } from "../shared/dom.js";
import { Pen } from "../shared/pen.js";
import { cleared } from "../shared/plot.js";

const MAX_POINTS = 3000; // as many as fit in one request
const INK_WIDTH = 7;

export class Pad {
  /** Points in CSS pixels. @type {[number, number][][]} */
  strokes = [];
  /** @type {HTMLCanvasElement} */
  #canvas = h("canvas", { role: "img", "aria-label": "Drawing pad" });
  #hint = h("span", { class: "soft" }, "Draw here, at any size");
  element = h("div", { class: "pad" }, this.#canvas, this.#hint);
  #context;
  #onchange;

  /** @param {import("./main.js").Context} context @param {() => void} onchange */
  constructor(context, onchange) {
    [this.#context, this.#onchange] = [context, onchange];
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.strokes.push([]);
      this.#extend(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId) && event.isPrimary) this.#extend(event);
    });
    const observer = new ResizeObserver(() => this.paint());
    observer.observe(canvas);
    context.signal.addEventListener("abort", () => observer.disconnect());
  }

  clear() {
    this.strokes = [];
    this.#changed();
  }

  paint() {
    const { theme } = this.#context;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!width) return;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = new Pen(cleared(this.#canvas, width, height), theme, { width, height });
    for (const stroke of this.strokes) pen.line(stroke, theme.ink, INK_WIDTH);
    this.#hint.hidden = this.strokes.length > 0;
  }

  /** @param {PointerEvent} event */
  #extend({ offsetX, offsetY }) {
    this.strokes.at(-1)?.push([offsetX, offsetY].map((at) => Math.round(10 * at) / 10));
    if (this.strokes.flat().length > MAX_POINTS) this.#thin();
    this.#changed();
  }

  /** A long scribble keeps every other point of each stroke, and loses its oldest stroke if that is not enough. */
  #thin() {
    this.strokes = this.strokes.map((stroke) => stroke.filter((_, at) => at % 2 === 0));
    if (this.strokes.flat().length > MAX_POINTS) this.strokes.shift();
  }

  #changed() {
    this.paint();
    this.#onchange();
  }
}

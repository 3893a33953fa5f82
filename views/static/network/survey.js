/** The cut through the weights that is on show, and its errors as the server measures them. */

import { SlicedWork } from "../shared/slices.js";
import { Socket } from "../shared/socket.js";

/**
 * @typedef {object} Cut
 * @property {string} run
 * @property {"path" | "random" | "line"} kind
 * @property {number} [seed] of the random directions
 * @property {string | null} [other] the run whose end the line starts from, or null for this run's start
 */

const SETTLE_MS = 200;

/** It has the members that the explorer's views read from their session. */
export class Survey {
  scene = { view: { window: null, camera: null }, start: [0, 0] };
  /** The plane: its domain, the path on it and its share of the path. @type {Record<string, any> | null} */
  surface = null;
  /** @type {Record<string, any> | null} */
  ground = null;
  /** @type {Record<string, any> | null} */
  line = null;
  /** @type {() => number[]} */
  frame;
  /** @type {Cut} */
  cut;
  #window = "";
  #settling = 0;
  #onchange;

  /** @param {() => void} onchange @param {AbortSignal} signal */
  constructor(onchange, signal) {
    this.#onchange = onchange;
    // A socket answers in order, so on the page's own one a drawing would wait behind each slice.
    this.work = new SlicedWork(new Socket(signal), "start survey", () => this.#receive(), signal);
    signal.addEventListener("abort", () => clearTimeout(this.#settling));
  }

  /** @param {Cut} cut */
  show(cut) {
    if (JSON.stringify(cut) === JSON.stringify(this.cut)) return;
    // The first cut keeps the window that the page's link gave.
    if (this.cut) this.scene.view.window = null;
    [this.cut, this.#window, this.surface, this.ground, this.line] = [cut, "", null, null, null];
    this.work.start(cut);
  }

  /** @param {{window?: number[] | null, camera?: number[] | null}} view */
  look(view) {
    Object.assign(this.scene.view, view);
    this.#onchange();
    if ("window" in view) this.redraw();
  }

  /** Measure what is now in sight, once the hand rests. */
  redraw() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#measure(), SETTLE_MS);
  }

  /** The start of a finished run cannot be moved. */
  edit() {}

  #measure() {
    const window = this.surface && this.frame();
    if (!window || window.join() === this.#window) return;
    this.#window = window.join();
    this.work.start({ ...this.cut, window });
  }

  #receive() {
    const { surface, ground, line } = this.work.report ?? {};
    this.surface ??= surface;
    this.ground = ground ?? this.ground;
    this.line = line ?? this.line;
    this.#onchange();
    if (!this.#window) this.#measure();
  }
}
